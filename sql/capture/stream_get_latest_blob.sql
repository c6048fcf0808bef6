-- The blob bound last to a session's highest stream generation. If that generation has none,
-- there is no row: an older one would be a stale transcript.
-- Parameters: $1 capture_id (authorized).
-- Locks: none.
SELECT b.object_key, b.size_bytes
FROM agent_capture_stream_blob AS s
INNER JOIN agent_capture_blob AS b ON s.blob_id = b.id
WHERE
    s.capture_id = $1
    AND s.generation = (
        SELECT max(every.generation)
        FROM agent_capture_source_stream AS every
        WHERE every.capture_id = $1
    )
ORDER BY s.id DESC
LIMIT 1;
