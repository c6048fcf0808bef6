-- The sessions that have waited longest to be indexed, some of them more than once.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: none.
SELECT capture_id
FROM agent_capture_index_request
WHERE deployment_id = $1 AND tenant_id = $2 AND due_at <= now()
ORDER BY is_backlog, due_at
LIMIT 32;
