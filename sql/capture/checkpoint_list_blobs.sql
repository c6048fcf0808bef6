-- The blobs that, end to end, are a checkpoint's raw transcript.
-- Parameters: $1 capture_id (authorized), $2 checkpoint_id.
-- Locks: none.
WITH RECURSIVE parts AS (
    SELECT id, appends_to
    FROM agent_capture_checkpoint
    WHERE capture_id = $1 AND checkpoint_id = $2
    UNION ALL
    SELECT earlier.id, earlier.appends_to
    FROM parts
    CROSS JOIN LATERAL (
        SELECT c.id, c.appends_to
        FROM agent_capture_checkpoint AS c
        WHERE c.capture_id = $1 AND c.checkpoint_id = parts.appends_to
        -- Keeps each step one index probe; a hash join would reread the session every step.
        LIMIT 1
    ) AS earlier
)

SELECT b.object_key, b.size_bytes
FROM parts
INNER JOIN agent_capture_blob_ref AS r ON parts.id = r.owner_checkpoint_id
INNER JOIN agent_capture_blob AS b ON r.blob_id = b.id
ORDER BY parts.id;
