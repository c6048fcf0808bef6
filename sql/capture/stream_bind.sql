-- Binds a blob to a stream generation, creating the stream if need be.
-- Parameters: $1 capture_id (locked), $2 stream_kind, $3 generation, $4 blob id.
-- Locks: none beyond the session's.
WITH created AS (
    INSERT INTO agent_capture_source_stream (capture_id, stream_kind, generation)
    VALUES ($1, $2, $3)
    ON CONFLICT ON CONSTRAINT agent_capture_source_stream_key DO NOTHING
)

INSERT INTO agent_capture_stream_blob (capture_id, stream_kind, generation, blob_id)
VALUES ($1, $2, $3, $4)
ON CONFLICT ON CONSTRAINT agent_capture_stream_blob_key DO NOTHING;
