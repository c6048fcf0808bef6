-- The session with this identity.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo_id, $4 producer_id, $5 client_session_id,
--   $6 session_kind.
-- Locks: the session's row, as session_lock does.
SELECT id, repo_id, producer_id, token_id, session_kind, completeness, partial_reason
FROM agent_capture_session
WHERE
    deployment_id = $1 AND tenant_id = $2 AND repo_id = $3 AND producer_id = $4
    AND client_session_id = $5 AND session_kind = $6
FOR NO KEY UPDATE;
