-- Stores a checkpoint, with a reference to its raw blob if it has one.
-- Parameters: $1 capture_id (locked), $2 checkpoint_id, $3 transcript_digest, $4 redacted_digest,
--   $5 appends_to, $6 transcript_bytes, $7 metadata, $8 blob id or null, $9 active_at.
-- Locks: none beyond the session's; blob_find_readable holds the blob.
WITH inserted AS (
    INSERT INTO agent_capture_checkpoint (
        capture_id, checkpoint_id, transcript_digest, redacted_digest, appends_to,
        transcript_bytes, metadata, active_at
    )
    VALUES ($1, $2, $3, $4, $5, $6, $7, $9)
    RETURNING id
)

INSERT INTO agent_capture_blob_ref (blob_id, capture_id, owner_checkpoint_id)
SELECT $8, $1, id FROM inserted WHERE $8::bigint IS NOT NULL;
