-- Has the commits matched again that edits which came or went could explain. Later ones that were
-- never diffed are too, since they may have moved those edits' lines.
-- Two marks keep this work on the session's account, so that only its readers see it waiting: the
-- commits are due since -infinity, and a notice stays, without its reach, until notice_finish.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: the notices.
WITH taken AS (
    SELECT id, reach, earliest_at, latest_at
    FROM agent_capture_edit_notice
    WHERE deployment_id = $1 AND tenant_id = $2 AND reach != ''
    ORDER BY id
    LIMIT 100
),

marked AS (
    UPDATE agent_capture_edit_notice
    SET reach = ''
    WHERE deployment_id = $1 AND tenant_id = $2 AND id IN (SELECT taken.id FROM taken)
)

UPDATE provenance_commit
SET due_at = '-infinity'
WHERE
    deployment_id = $1 AND tenant_id = $2
    AND id = any(array(
        SELECT c.id
        FROM taken
        INNER JOIN provenance_commit AS c
            ON
                tstzrange(c.opened_at, c.closed_at, '[]')
                && tstzrange(taken.earliest_at, taken.latest_at, '[]')
        WHERE
            c.is_diffed AND c.due_at IS NULL
            AND (
                starts_with(taken.reach, rtrim(c.scope, '/') || '/')
                OR starts_with(c.scope || '/', taken.reach)
            )
        UNION
        SELECT c.id
        FROM provenance_commit AS c
        WHERE
            NOT c.is_diffed AND c.due_at IS NULL
            AND c.closed_at >= (SELECT min(taken.earliest_at) FROM taken)
    ));
