-- Writes that no landing tells of: the first release's, and the phases of a removal.
-- Newest first. Run after planner_use_values, so that absent filters drop out.
-- Parameters: $1 the time and $2 the id to start below, $3 earliest time or null,
--   $4 actor or null, $5 row limit, $6 a path that ends in a slash, or null.
-- Locks: none.
SELECT
    id, created_at, requester AS actor, kind AS action, path, commit_id AS new_oid, phase
FROM monorepo_audit
WHERE
    (created_at, id) < ($1, $2)
    AND ($3::timestamptz IS NULL OR created_at >= $3)
    AND ($4::text IS NULL OR requester = $4)
    AND ($6::text IS NULL OR starts_with(path || '/', $6))
    AND NOT has_landing
ORDER BY created_at DESC, id DESC
LIMIT $5;
