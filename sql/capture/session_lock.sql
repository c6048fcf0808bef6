-- Puts a session's writes in order. It is a statement of its own so that the next one sees
-- what the previous holder committed.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id.
-- Locks: the session's row. It is taken before any digest, lease or blob.
SELECT id, repo_id, session_kind, completeness, partial_reason
FROM agent_capture_session
WHERE deployment_id = $1 AND tenant_id = $2 AND id = $3
FOR NO KEY UPDATE;
