-- Leases whose staged bytes are still to be deleted.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: none.
SELECT lease_id::text
FROM agent_capture_blob
WHERE deployment_id = $1 AND tenant_id = $2 AND cleanup_intent IS NOT NULL;
