-- A page of a session's events in transcript order. It ends with the event that fills the byte
-- budget, and `has_more` says whether another follows a row.
-- Parameters: $1 capture_id (authorized), $2 generation, $3 byte_offset and $4 id to start after,
--   $5 event_kind or null, $6 row limit, $7 byte budget.
-- Locks: none.
WITH candidates AS (
    SELECT *
    FROM agent_capture_event
    WHERE
        capture_id = $1
        AND (generation, byte_offset, id) > ($2, $3, $4)
        AND ($5::text IS NULL OR event_kind = $5)
    ORDER BY generation, byte_offset, id
    LIMIT $6::bigint + 1
),

measured AS (
    SELECT
        *,
        sum(payload_bytes) OVER in_order - payload_bytes AS bytes_before,
        lead(id) OVER in_order IS NOT NULL AS has_more
    FROM candidates
    WINDOW in_order AS (ORDER BY generation, byte_offset, id)
)

SELECT id, event_uid, event_kind, native_id, lifecycle_seq, payload, created_at, has_more
FROM measured
WHERE bytes_before < $7
ORDER BY generation, byte_offset, id
LIMIT $6;
