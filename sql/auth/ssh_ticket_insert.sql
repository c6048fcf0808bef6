-- Stores a ticket for Git LFS, and forgets some that have run out. No row: the key is gone.
-- Parameters: $1 the secret's hash, $2 key id, $3 path, $4 whether it may write, $5 lifetime.
-- Locks: the key's row against deletion; the rows that it forgets, skipping locked ones.
WITH forgotten AS (
    DELETE FROM auth_ssh_ticket
    WHERE secret_hash = any(array(
        SELECT ended.secret_hash FROM auth_ssh_ticket AS ended
        WHERE ended.expires_at < now()
        ORDER BY ended.expires_at
        LIMIT 100
        FOR UPDATE SKIP LOCKED
    ))
)

INSERT INTO auth_ssh_ticket (secret_hash, key_id, path, may_write, expires_at)
SELECT $1, id, $3, $4, now() + $5::interval FROM auth_ssh_key
WHERE id = $2
FOR KEY SHARE
RETURNING key_id;
