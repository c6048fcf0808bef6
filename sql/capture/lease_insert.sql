-- Opens a lease, before its bytes are written.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id (locked), $4 lease_id,
--   $5 lifetime in seconds.
-- Locks: none beyond the session's.
INSERT INTO agent_capture_blob (
    deployment_id, tenant_id, capture_id, lease_id, lease_expires_at, upload_intent
)
VALUES ($1, $2, $3, $4, clock_timestamp() + make_interval(secs => $5), 'stage');
