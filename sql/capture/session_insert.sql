-- Creates a session, unless one has this identity.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo_id, $4 producer_id, $5 client_session_id,
--   $6 session_kind, $7 started_at, $8 ended_at, $9 the issued token's id or null.
-- Locks: waits for a concurrent insert of the same identity.
INSERT INTO agent_capture_session (
    deployment_id, tenant_id, repo_id, producer_id, client_session_id, session_kind,
    started_at, ended_at, token_id
)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
ON CONFLICT ON CONSTRAINT agent_capture_session_identity DO NOTHING;
