-- Has the commits matched again that edits which came or went could explain. Later ones that were
-- never diffed are too, since they may have moved those edits' lines.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: the notices.
WITH taken AS (
    DELETE FROM agent_capture_edit_notice
    WHERE
        deployment_id = $1 AND tenant_id = $2
        AND id = any(array(
            SELECT n.id FROM agent_capture_edit_notice AS n
            WHERE n.deployment_id = $1 AND n.tenant_id = $2
            ORDER BY n.id
            LIMIT 100
        ))
    RETURNING reach, earliest_at, latest_at
)

UPDATE provenance_commit
SET due_at = now()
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
