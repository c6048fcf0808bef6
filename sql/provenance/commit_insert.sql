-- Notes commits in the order given, but for copies and for those that are known. One that is older
-- than every edit need not be matched.
-- Parameters: $1 deployment_id, $2 tenant_id. Then arrays: $3 repo_id, $4 scope, $5 oid,
--   $6 opened_at, $7 closed_at.
-- Locks: none beyond the round's.
INSERT INTO provenance_commit (
    deployment_id, tenant_id, repo_id, scope, oid, opened_at, closed_at, due_at
)
SELECT
    $1, $2, landed.repo_id, landed.scope, landed.oid, landed.opened_at, landed.closed_at,
    CASE
        WHEN landed.closed_at >= (
            SELECT e.earliest_at
            FROM agent_capture_edit AS e
            INNER JOIN agent_capture_session AS s ON e.capture_id = s.id
            WHERE e.path IS NOT NULL AND s.deployment_id = $1 AND s.tenant_id = $2
            ORDER BY e.earliest_at
            LIMIT 1
        ) THEN now()
    END
FROM
    unnest($3::bigint[], $4::text[], $5::text[], $6::timestamptz[], $7::timestamptz[])
    WITH ORDINALITY AS landed (repo_id, scope, oid, opened_at, closed_at, n)
WHERE
    (
        landed.repo_id = 0
        AND (SELECT TRUE FROM monorepo_commit_copy AS k WHERE k.oid = landed.oid)
    ) IS NOT TRUE
    AND (
        SELECT TRUE FROM provenance_commit AS c
        WHERE
            c.oid = landed.oid AND c.deployment_id = $1 AND c.tenant_id = $2
            AND c.repo_id = landed.repo_id AND c.scope = landed.scope
        LIMIT 1
    ) IS NULL
ORDER BY landed.n;
