-- Records that a lease's bytes are stored, and restarts its lifetime. No row if it has ended.
-- Parameters: $1 capture_id (locked), $2 lease_id, $3 digest, $4 size, $5 lifetime in seconds.
-- Locks: the lease's row.
UPDATE agent_capture_blob
SET
    upload_intent = NULL,
    staged_digest = $3,
    size_bytes = $4,
    lease_expires_at = clock_timestamp() + make_interval(secs => $5)
WHERE capture_id = $1 AND lease_id = $2 AND lease_state = 'staging'
RETURNING id;
