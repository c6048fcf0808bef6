-- The digest bound to a stream generation, if any, and whether a later generation exists.
-- Parameters: $1 capture_id (locked), $2 stream_kind, $3 generation.
-- Locks: none.
SELECT
    (
        SELECT b.digest
        FROM agent_capture_stream_blob AS s
        INNER JOIN agent_capture_blob AS b ON s.blob_id = b.id
        WHERE s.capture_id = $1 AND s.stream_kind = $2 AND s.generation = $3
    ) AS digest,
    EXISTS (
        SELECT 1
        FROM agent_capture_source_stream AS later
        WHERE later.capture_id = $1 AND later.stream_kind = $2 AND later.generation > $3
    ) AS superseded;
