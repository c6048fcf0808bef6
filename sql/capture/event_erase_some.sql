-- Deletes a share of a session's events, so that no statement runs into the timeout, and counts it.
-- Parameters: $1 capture_id (locked).
-- Locks: the deleted rows.
WITH erased AS (
    DELETE FROM agent_capture_event
    WHERE
        id IN (
            SELECT e.id
            FROM agent_capture_event AS e
            WHERE e.capture_id = $1
            ORDER BY e.generation, e.byte_offset
            LIMIT 100000
        )
    RETURNING id
)

SELECT count(*) FROM erased;
