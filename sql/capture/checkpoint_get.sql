-- The length of a checkpoint's raw transcript, which is null if it has none.
-- Parameters: $1 capture_id (authorized), $2 checkpoint_id.
-- Locks: none.
SELECT transcript_bytes FROM agent_capture_checkpoint WHERE capture_id = $1 AND checkpoint_id = $2;
