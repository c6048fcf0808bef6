-- For those of some commits that are no originals: the originals of the same time in directories
-- above theirs.
-- Parameters: $1 deployment_id, $2 tenant_id. Then arrays: $3 oids, $4 scopes, $5 closed_at.
-- Locks: none.
SELECT asked.n, above.oid, above.scope
FROM
    unnest($3::text[], $4::text[], $5::timestamptz[])
    WITH ORDINALITY AS asked (oid, scope, closed_at, n)
CROSS JOIN
    LATERAL (
        SELECT c.oid, c.scope
        FROM provenance_commit AS c
        WHERE
            c.is_diffed AND c.closed_at = asked.closed_at
            AND c.deployment_id = $1 AND c.tenant_id = $2
            AND c.repo_id = 0 AND starts_with(asked.scope, c.scope || '/')
        ORDER BY c.id
        LIMIT 16
    ) AS above
WHERE (SELECT TRUE FROM provenance_commit AS own WHERE own.oid = asked.oid LIMIT 1) IS NULL;
