-- Starts finalizing a live lease, which keeps the deleter off its digest. No row if it has ended.
-- Parameters: $1 capture_id (locked), $2 lease_id.
-- Locks: the lease's row. The caller holds digest_lock.
UPDATE agent_capture_blob AS lease
SET
    lease_state = 'finalizing',
    lease_generation = lease.lease_generation + 1,
    upload_intent = 'put_committed'
WHERE
    lease.capture_id = $1 AND lease.lease_id = $2
    AND lease.lease_state IN ('staging', 'finalizing')
    AND lease.lease_expires_at > clock_timestamp()
RETURNING
    lease.lease_generation,
    EXISTS (
        SELECT 1
        FROM agent_capture_blob AS b
        WHERE
            b.deployment_id = lease.deployment_id AND b.tenant_id = lease.tenant_id
            AND b.digest = lease.staged_digest AND b.visibility = 'raw'
    ) AS content_is_stored;
