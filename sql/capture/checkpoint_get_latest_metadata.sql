-- The metadata of a session's latest checkpoint.
-- Parameters: $1 capture_id (authorized).
-- Locks: none.
SELECT metadata
FROM agent_capture_checkpoint
WHERE capture_id = $1
ORDER BY id DESC
LIMIT 1;
