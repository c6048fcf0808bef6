-- Stores an SSH host key, unless another node was first.
-- Parameters: $1 algorithm, $2 the private key.
-- Locks: none.
INSERT INTO auth_ssh_host_key (algorithm, private_key)
VALUES ($1, $2)
ON CONFLICT (algorithm) DO NOTHING;
