-- A lease, and whether it can still be finalized.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 lease_id.
-- Locks: none.
SELECT
    capture_id,
    staged_digest,
    size_bytes,
    lease_state = 'committed' AS is_committed,
    lease_state IN ('staging', 'finalizing') AND lease_expires_at > clock_timestamp() AS is_live
FROM agent_capture_blob
WHERE deployment_id = $1 AND tenant_id = $2 AND lease_id = $3;
