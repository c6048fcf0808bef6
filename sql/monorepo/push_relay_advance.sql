-- Moves on to a later landing. No row: another worker was first, or a failover undid that landing.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the id so far, $4 the new id, $5 and its time.
-- Locks: the deployment's row.
UPDATE monorepo_push_relay
SET landing_id = $4, landed_at = $5
WHERE
    deployment_id = $1 AND tenant_id = $2 AND landing_id = $3
    AND EXISTS (SELECT 1 FROM monorepo_landing AS l WHERE l.id = $4 AND l.created_at = $5)
RETURNING landing_id;
