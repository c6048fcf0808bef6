-- Closes a session to writes. Repeating it changes nothing.
-- Parameters: $1 capture_id (locked).
-- Locks: none beyond the session's.
INSERT INTO agent_capture_tombstone (
    deployment_id, tenant_id, repo_id, producer_id, session_kind, client_session_id, capture_id
)
SELECT deployment_id, tenant_id, repo_id, producer_id, session_kind, client_session_id, id
FROM agent_capture_session
WHERE id = $1
ON CONFLICT ON CONSTRAINT agent_capture_tombstone_identity DO NOTHING;
