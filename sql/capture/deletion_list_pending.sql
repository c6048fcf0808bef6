-- The ledger's unsettled entries, oldest first.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: none.
SELECT id, capture_id, digest, object_key
FROM agent_capture_deletion_ledger
WHERE deployment_id = $1 AND tenant_id = $2 AND outcome IS NULL
ORDER BY id;
