-- The most recently stored checkpoint that has a raw transcript.
-- Parameters: $1 capture_id (authorized).
-- Locks: none.
SELECT checkpoint_id
FROM agent_capture_checkpoint
WHERE capture_id = $1 AND transcript_digest IS NOT NULL
ORDER BY id DESC
LIMIT 1;
