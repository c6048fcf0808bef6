-- Reads and erasures of sessions' content.
-- Newest first. Run after planner_use_values, so that absent filters drop out.
-- Parameters: $1 the time and $2 the id to start below, $3 earliest time or null,
--   $4 actor or null, $5 row limit, $6 a path that ends in a slash, or null,
--   $7 deployment_id, $8 tenant_id.
-- Locks: none.
SELECT
    a.id, a.created_at, a.actor, a.action, s.repo_id AS path, a.capture_id
FROM agent_capture_access_audit AS a
INNER JOIN agent_capture_session AS s ON a.capture_id = s.id
WHERE
    (a.created_at, a.id) < ($1, $2)
    AND ($3::timestamptz IS NULL OR a.created_at >= $3)
    AND ($4::text IS NULL OR a.actor = $4)
    AND ($6::text IS NULL OR starts_with(s.repo_id || '/', $6))
    AND a.deployment_id = $7 AND a.tenant_id = $8
ORDER BY a.created_at DESC, a.id DESC
LIMIT $5;
