-- The live tokens among these secrets, and how long each has left by the database's clock.
-- Parameters: $1 the secrets' hashes.
-- Locks: none.
SELECT
    id, secret_hash, owner, read_paths, write_paths, sessions, is_admin, issuer_ids,
    date_part('epoch', expires_at) - date_part('epoch', now()) AS seconds_left
FROM auth_token
WHERE
    secret_hash = any($1::bytea[])
    AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now());
