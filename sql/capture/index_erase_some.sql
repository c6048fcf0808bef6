-- Deletes a share of what is derived from a session, and tells whether there may be more.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id (its index is locked).
-- Locks: the deleted rows, and the claims that go with its edits.
WITH
progress AS (DELETE FROM agent_capture_index WHERE capture_id = $3),

spent AS (DELETE FROM agent_capture_usage WHERE capture_id = $3),

turns AS (
    DELETE FROM agent_capture_turn
    WHERE
        capture_id = $3
        AND turn < 50000 + (SELECT min(t.turn) FROM agent_capture_turn AS t WHERE t.capture_id = $3)
    RETURNING turn
),

passages AS (
    DELETE FROM agent_capture_passage
    WHERE id IN (SELECT p.id FROM agent_capture_passage AS p WHERE p.capture_id = $3 LIMIT 50000)
    RETURNING id
),

edits AS (
    DELETE FROM agent_capture_edit
    WHERE id IN (SELECT e.id FROM agent_capture_edit AS e WHERE e.capture_id = $3 LIMIT 20000)
    RETURNING reach, earliest_at, latest_at
),

noticed AS (
    INSERT INTO agent_capture_edit_notice (
        deployment_id, tenant_id, capture_id, reach, earliest_at, latest_at
    )
    SELECT $1, $2, $3, reach, min(earliest_at), max(latest_at)
    FROM edits
    WHERE reach IS NOT NULL
    GROUP BY reach
)

SELECT
    EXISTS (SELECT 1 FROM turns)
    OR EXISTS (SELECT 1 FROM passages)
    OR EXISTS (SELECT 1 FROM edits);
