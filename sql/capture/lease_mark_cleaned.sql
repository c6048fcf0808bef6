-- Records that a lease's staged bytes are gone.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 lease_id.
-- Locks: the lease's row.
UPDATE agent_capture_blob
SET cleanup_intent = NULL
WHERE deployment_id = $1 AND tenant_id = $2 AND lease_id = $3;
