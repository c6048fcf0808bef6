-- The installation's SSH host key of one kind.
-- Parameters: $1 algorithm.
-- Locks: none.
SELECT private_key FROM auth_ssh_host_key
WHERE algorithm = $1;
