-- A page of live tokens, oldest first. Run after planner_use_values.
-- Parameters: $1 owner or null for all, $2 id to start after, $3 row limit.
-- Locks: none.
SELECT
    id, owner, label, read_paths, write_paths, sessions, is_admin, issuer_ids, expires_at,
    created_at, last_used_at
FROM auth_token
WHERE
    ($1::text IS NULL OR owner = $1) AND id > $2
    AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())
ORDER BY id
LIMIT $3;
