-- The next events of a session in transcript order, ending with the one that fills a byte budget.
-- Parameters: $1 capture_id (authorized), $2 generation, $3 byte_offset and $4 id to start after,
--   $5 row limit, $6 byte budget.
-- Locks: none.
WITH measured AS (
    SELECT
        *,
        sum(payload_bytes) OVER in_order - payload_bytes AS bytes_before,
        lead(id) OVER in_order IS NOT NULL AS has_more
    FROM agent_capture_event
    WHERE capture_id = $1 AND (generation, byte_offset, id) > ($2, $3, $4)
    WINDOW in_order AS (ORDER BY generation, byte_offset, id ROWS UNBOUNDED PRECEDING)
    ORDER BY generation, byte_offset, id
    LIMIT $5
)

SELECT generation, byte_offset, id, event_uid, created_at, payload, has_more
FROM measured
WHERE bytes_before < $6
ORDER BY generation, byte_offset, id;
