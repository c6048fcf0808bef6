-- Notes that a token read content of each of several sessions.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture ids, $4 token name, $5 action.
-- Locks: none.
INSERT INTO agent_capture_access_audit (deployment_id, tenant_id, capture_id, actor, action)
SELECT $1, $2, unnest($3::bigint[]), $4, $5;
