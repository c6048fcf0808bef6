-- Ends a lease whose upload was refused, and asks for any bytes it left to be deleted.
-- Parameters: $1 capture_id (authorized), $2 lease_id.
-- Locks: the lease's row.
UPDATE agent_capture_blob
SET lease_state = 'aborted', upload_intent = NULL, cleanup_intent = 'delete_staging'
WHERE capture_id = $1 AND lease_id = $2;
