-- A page of a session's turns. It ends with the turn that fills the byte budget, and `has_more`
-- says whether another follows a row.
-- Parameters: $1 capture_id (authorized), $2 the turn to start at, or null for the first of the
--   latest transcript, $3 row limit, $4 byte budget.
-- Locks: none.
WITH measured AS (
    SELECT
        t.*,
        sum(octet_length(t.content)) OVER in_order - octet_length(t.content) AS bytes_before,
        lead(t.turn) OVER in_order IS NOT NULL AS has_more
    FROM agent_capture_turn AS t
    WHERE
        t.capture_id = $1
        AND t.turn >= coalesce(
            $2::bigint, (SELECT i.first_turn FROM agent_capture_index AS i WHERE i.capture_id = $1)
        )
    WINDOW in_order AS (ORDER BY t.turn ROWS UNBOUNDED PRECEDING)
    ORDER BY t.turn
    LIMIT $3
)

SELECT
    turn, happened_at, is_copied, is_cut, event_uid, kind, tool, call_id, path, model, via, content,
    has_more
FROM measured
WHERE bytes_before < $4
ORDER BY turn;
