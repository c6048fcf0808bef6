-- Whether some content is a committed blob, and whether a lease is about to make it one.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 digest.
-- Locks: none. The caller holds digest_lock.
SELECT
    EXISTS (
        SELECT 1 FROM agent_capture_blob WHERE deployment_id = $1 AND tenant_id = $2 AND digest = $3
    ) AS is_committed,
    EXISTS (
        SELECT 1
        FROM agent_capture_blob
        WHERE
            deployment_id = $1 AND tenant_id = $2
            AND lease_state = 'finalizing' AND staged_digest = $3
    ) AS is_claimed;
