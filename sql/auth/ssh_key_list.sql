-- A page of a token's SSH keys, oldest first.
-- Parameters: $1 token id, $2 the key id to start after, $3 row limit.
-- Locks: none.
SELECT id, token_id, fingerprint, algorithm, label, created_at
FROM auth_ssh_key
WHERE token_id = $1 AND id > $2
ORDER BY id
LIMIT $3;
