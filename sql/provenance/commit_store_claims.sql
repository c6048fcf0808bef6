-- Replaces a commit's claims. Where that changes what is left of an edit, the later commits that
-- it could explain are matched again. So is this one, if an edit was being erased meanwhile:
-- waiting for that could deadlock. Each session with such an edit gets a taken notice, by which its
-- readers see that work waiting.
-- Parameters: $1 the commit's id. Then arrays: $2 edit_id, $3 path, $4 blob_oid,
--   $5 line_numbers and $6 used, each with spaces between its numbers.
-- Locks: the edits, against deletion.
WITH replaced AS (
    DELETE FROM provenance_claim WHERE commit_id = $1 RETURNING edit_id, used
),

wanted AS (
    SELECT
        k.edit_id, k.path, k.blob_oid,
        string_to_array(k.line_numbers, ' ')::integer[] AS line_numbers,
        string_to_array(k.used, ' ')::integer[] AS used,
        (
            SELECT TRUE FROM agent_capture_edit AS e WHERE e.id = k.edit_id
            FOR KEY SHARE SKIP LOCKED
        ) AS is_held
    FROM
        unnest($2::bigint[], $3::text[], $4::text[], $5::text[], $6::text[])
            AS k (edit_id, path, blob_oid, line_numbers, used)
),

stored AS (
    INSERT INTO provenance_claim (commit_id, edit_id, path, blob_oid, line_numbers, used)
    SELECT $1, edit_id, path, blob_oid, line_numbers, used FROM wanted WHERE is_held
    RETURNING edit_id, used
),

matched AS (
    UPDATE provenance_commit
    SET
        is_diffed = TRUE,
        due_at = (
            SELECT now() + interval '1 second' FROM wanted WHERE wanted.is_held IS NULL LIMIT 1
        )
    WHERE id = $1
    RETURNING deployment_id, tenant_id, closed_at
),

changed_edits AS (
    SELECT e.twin_key, e.reach, e.earliest_at, e.latest_at
    FROM (
        (
            SELECT * FROM replaced
            EXCEPT
            SELECT * FROM stored
        )
        UNION
        (
            SELECT * FROM stored
            EXCEPT
            SELECT * FROM replaced
        )
    ) AS differing
    INNER JOIN agent_capture_edit AS e ON differing.edit_id = e.id
),

changed AS (
    SELECT reach, min(earliest_at) AS earliest_at, max(latest_at) AS latest_at
    FROM changed_edits
    GROUP BY reach
),

noticed AS (
    INSERT INTO agent_capture_edit_notice (
        deployment_id, tenant_id, capture_id, reach, earliest_at, latest_at
    )
    SELECT
        matched.deployment_id, matched.tenant_id, twin.capture_id, '',
        matched.closed_at, matched.closed_at
    FROM matched
    CROSS JOIN changed_edits
    INNER JOIN agent_capture_edit AS twin ON changed_edits.twin_key = twin.twin_key
    INNER JOIN agent_capture_session AS s ON twin.capture_id = s.id
    WHERE s.deployment_id = matched.deployment_id AND s.tenant_id = matched.tenant_id
    GROUP BY matched.deployment_id, matched.tenant_id, matched.closed_at, twin.capture_id
)

UPDATE provenance_commit
SET due_at = now()
WHERE id = any(array(
    SELECT c.id
    FROM matched
    CROSS JOIN changed
    INNER JOIN provenance_commit AS c
        ON
            tstzrange(c.opened_at, c.closed_at, '[]')
            && tstzrange(changed.earliest_at, changed.latest_at, '[]')
    WHERE
        c.is_diffed AND c.due_at IS NULL
        AND c.closed_at >= matched.closed_at AND (c.closed_at > matched.closed_at OR c.id > $1)
        AND c.deployment_id = matched.deployment_id AND c.tenant_id = matched.tenant_id
        AND (
            starts_with(changed.reach, rtrim(c.scope, '/') || '/')
            OR starts_with(c.scope || '/', changed.reach)
        )
));
