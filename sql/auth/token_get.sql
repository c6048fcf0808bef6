-- One token, unless it has ended.
-- Parameters: $1 id.
-- Locks: none.
SELECT
    id, owner, label, read_paths, write_paths, sessions, is_admin, issuer_ids, expires_at,
    created_at, last_used_at
FROM auth_token
WHERE id = $1 AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now());
