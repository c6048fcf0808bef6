-- One session, and whether it is tombstoned.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id.
-- Locks: none.
SELECT
    s.id, s.client_session_id, s.repo_id, s.tenant_id, s.deployment_id, s.producer_id,
    s.session_kind, s.started_at, s.ended_at, s.completeness, s.partial_reason, s.created_at,
    s.updated_at, s.token_id,
    EXISTS (SELECT 1 FROM agent_capture_tombstone AS t WHERE t.capture_id = s.id) AS tombstoned
FROM agent_capture_session AS s
WHERE s.deployment_id = $1 AND s.tenant_id = $2 AND s.id = $3;
