-- How much waits to be indexed, of the sessions and directories that may be read. It is one
-- statement, so that work which passes from one queue to the next is not missed.
-- A commit that waits because of a session counts as that session, by its notice (see notice_take).
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo prefixes (each ends in a slash),
--   $4 producer_id or null, $5 the token that created them or null for any,
--   $6 readable directories (each ends in a slash), $7 the directories above those.
-- Locks: none.
WITH waiting AS (
    SELECT l.repo_id, l.path AS scope, l.old_oid, l.new_oid
    FROM monorepo_landing AS l
    WHERE
        l.id > (
            SELECT r.landing_id FROM provenance_round AS r
            WHERE r.deployment_id = $1 AND r.tenant_id = $2
        )
        AND l.ref = (SELECT g.default_branch FROM git_repository AS g WHERE g.id = l.repo_id)
    UNION ALL
    SELECT w.repo_id, w.scope, w.old_oid, w.new_oid
    FROM provenance_walk AS w
    WHERE w.deployment_id = $1 AND w.tenant_id = $2
    UNION ALL
    SELECT c.repo_id, c.scope, c.oid, c.oid
    FROM provenance_commit AS c
    WHERE
        c.deployment_id = $1 AND c.tenant_id = $2
        AND c.id = any(array(
            SELECT due.id FROM provenance_commit AS due
            WHERE
                due.deployment_id = $1 AND due.tenant_id = $2
                AND due.due_at > '-infinity' AND NOT due.is_diffed
            UNION
            SELECT m.commit_id FROM provenance_move AS m WHERE m.due_at > '-infinity'
        ))
)

SELECT
    (
        SELECT count(*)
        FROM agent_capture_session AS s
        WHERE
            s.deployment_id = $1 AND s.tenant_id = $2
            AND s.id = any(array(
                SELECT q.capture_id FROM agent_capture_index_request AS q
                WHERE q.deployment_id = $1 AND q.tenant_id = $2
                UNION
                SELECT n.capture_id FROM agent_capture_edit_notice AS n
                WHERE n.deployment_id = $1 AND n.tenant_id = $2
            ))
            AND EXISTS (
                SELECT 1 FROM unnest($3::text[]) AS r (prefix)
                WHERE starts_with(s.repo_id || '/', r.prefix)
            )
            AND ($4::text IS NULL OR s.producer_id = $4)
            AND ($5::bigint IS NULL OR s.token_id = $5)
    ) AS sessions,
    (
        SELECT count(*) FROM waiting
        WHERE EXISTS (
            SELECT 1 FROM unnest($6::text[]) AS r (prefix)
            WHERE starts_with(waiting.scope || '/', r.prefix)
        )
    ) AS landings,
    array(
        SELECT (waiting.scope, waiting.old_oid, waiting.new_oid)
        FROM waiting
        WHERE waiting.repo_id = 0 AND waiting.scope = any($7::text[])
        LIMIT 1000
    ) AS landings_above;
