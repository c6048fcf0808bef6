-- Raises a generation's high-water mark over events that all lie above it, and so are new.
-- No row: some of them may be stored, and the mark stays.
-- Parameters: $1 capture_id (locked), $2 generation, $3 their lowest byte offset, $4 their highest.
-- Locks: none beyond the session's.
INSERT INTO agent_capture_source_stream AS s (capture_id, stream_kind, generation, byte_offset)
VALUES ($1, 'jsonl', $2, $4)
ON CONFLICT ON CONSTRAINT agent_capture_source_stream_key
DO UPDATE SET byte_offset = excluded.byte_offset WHERE s.byte_offset < $3
RETURNING TRUE AS has_advanced;
