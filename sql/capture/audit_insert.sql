-- Notes that a token read or erased a session's content.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id, $4 token name, $5 action.
-- Locks: none.
INSERT INTO agent_capture_access_audit (deployment_id, tenant_id, capture_id, actor, action)
VALUES ($1, $2, $3, $4, $5);
