-- Stores the events whose uids are new, raises each generation's high-water mark, and counts
-- the new events by generation.
-- Parameters: $1 capture_id (locked), then one array for each of: $2 event_uid, $3 generation,
--   $4 byte_offset, $5 event_kind, $6 native_id, $7 lifecycle_seq, $8 payload_fingerprint,
--   $9 payload_bytes, $10 payload.
-- Locks: none beyond the session's.
WITH inserted AS (
    INSERT INTO agent_capture_event (
        capture_id, event_uid, generation, byte_offset, event_kind, native_id, lifecycle_seq,
        payload_fingerprint, payload_bytes, payload
    )
    SELECT
        $1, e.event_uid, e.generation, e.byte_offset, e.event_kind, e.native_id, e.lifecycle_seq,
        e.payload_fingerprint, e.payload_bytes, e.payload::json
    FROM
        unnest(
            $2::text[], $3::bigint[], $4::bigint[], $5::text[], $6::text[], $7::bigint[],
            $8::bytea[], $9::integer[], $10::text[]
        ) AS e (
            event_uid, generation, byte_offset, event_kind, native_id, lifecycle_seq,
            payload_fingerprint, payload_bytes, payload
        )
    LEFT JOIN agent_capture_source_stream AS mark
        ON mark.capture_id = $1 AND mark.stream_kind = 'jsonl' AND e.generation = mark.generation
    -- An event above the high-water mark is new, so only the others are looked up. The session's
    -- lock makes that safe, and it is cheaper than ON CONFLICT for every row.
    WHERE
        e.byte_offset > coalesce(mark.byte_offset, -1) OR (
            SELECT known.id FROM agent_capture_event AS known
            WHERE known.capture_id = $1 AND known.event_uid = e.event_uid
        ) IS NULL
    RETURNING generation, byte_offset
),

gained AS (
    SELECT generation, count(*) AS new_events, max(byte_offset) AS byte_offset
    FROM inserted
    GROUP BY generation
),

raised AS (
    INSERT INTO agent_capture_source_stream AS s (capture_id, stream_kind, generation, byte_offset)
    SELECT $1, 'jsonl', generation, byte_offset FROM gained
    ON CONFLICT ON CONSTRAINT agent_capture_source_stream_key
    DO UPDATE SET byte_offset = greatest(s.byte_offset, excluded.byte_offset)
)

SELECT generation, new_events FROM gained ORDER BY generation;
