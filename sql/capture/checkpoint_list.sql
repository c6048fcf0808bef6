-- A page of a session's checkpoints, oldest first.
-- Parameters: $1 capture_id (authorized), $2 id to start after, $3 row limit.
-- Locks: none.
SELECT
    id, checkpoint_id, transcript_digest, redacted_digest, appends_to, transcript_bytes, metadata,
    created_at
FROM agent_capture_checkpoint
WHERE capture_id = $1 AND id > $2
ORDER BY id
LIMIT $3;
