-- Ends overdue leases and schedules the removal of what each may have written: its staged bytes,
-- and the final copy if a finalize had begun.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 prefix of raw object keys.
-- Locks: the leases' rows, skipping any that is in use.
WITH overdue AS (
    SELECT id, capture_id, staged_digest, upload_intent
    FROM agent_capture_blob
    WHERE
        deployment_id = $1 AND tenant_id = $2
        AND lease_state IN ('staging', 'finalizing') AND lease_expires_at <= now()
    FOR UPDATE SKIP LOCKED
),

ended AS (
    UPDATE agent_capture_blob
    SET lease_state = 'expired', upload_intent = NULL, cleanup_intent = 'delete_staging'
    WHERE id IN (SELECT overdue.id FROM overdue)
)

INSERT INTO agent_capture_deletion_ledger (
    deployment_id, tenant_id, capture_id, digest, object_key, intent
)
SELECT $1, $2, capture_id, staged_digest, $3 || replace(staged_digest, ':', '/'), 'uncommitted'
FROM overdue
WHERE upload_intent = 'put_committed';
