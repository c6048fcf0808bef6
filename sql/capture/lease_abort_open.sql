-- Ends a session's open leases and schedules the removal of what each may have written.
-- Parameters: $1 capture_id (locked), $2 prefix of raw object keys.
-- Locks: the leases' rows.
WITH ended AS (
    UPDATE agent_capture_blob
    SET lease_state = 'aborted', upload_intent = NULL, cleanup_intent = 'delete_staging'
    WHERE capture_id = $1 AND lease_state IN ('staging', 'finalizing')
    RETURNING deployment_id, tenant_id, staged_digest, lease_generation
)

INSERT INTO agent_capture_deletion_ledger (
    deployment_id, tenant_id, capture_id, digest, object_key, intent
)
SELECT
    deployment_id, tenant_id, $1, staged_digest, $2 || replace(staged_digest, ':', '/'),
    'uncommitted'
FROM ended
-- Only a lease that was claimed can have been copied to its final key.
WHERE lease_generation > 0;
