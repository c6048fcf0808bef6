-- A page of the commits that some sessions' edits explain, with their lines in readable files.
-- An edit that was uploaded twice has its claims under either copy.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo prefixes (each ends in a slash),
--   $4 the token that created them or null for any, $5 capture ids (all of one readable producer),
--   $6 readable directories (each ends in a slash), $7 id to start after, $8 row limit.
-- Locks: none.
WITH matched AS (
    SELECT DISTINCT twin.id
    FROM agent_capture_session AS s
    INNER JOIN agent_capture_edit AS e ON s.id = e.capture_id
    INNER JOIN agent_capture_edit AS twin
        ON e.twin_key = twin.twin_key AND e.path = twin.path AND starts_with(twin.reach, e.reach)
    INNER JOIN agent_capture_session AS other ON twin.capture_id = other.id
    WHERE
        s.deployment_id = $1 AND s.tenant_id = $2 AND s.id = any($5::bigint[])
        AND other.deployment_id = $1 AND other.tenant_id = $2
        AND EXISTS (
            SELECT 1 FROM unnest($3::text[]) AS r (prefix)
            WHERE starts_with(s.repo_id || '/', r.prefix)
        )
        AND ($4::bigint IS NULL OR s.token_id = $4)
)

SELECT c.id, c.repo_id, c.scope, c.oid, sum(cardinality(k.line_numbers)) AS line_count
FROM matched
INNER JOIN provenance_claim AS k ON matched.id = k.edit_id
INNER JOIN provenance_commit AS c ON k.commit_id = c.id
WHERE
    c.deployment_id = $1 AND c.tenant_id = $2
    AND EXISTS (
        SELECT 1 FROM unnest($6::text[]) AS r (prefix)
        WHERE starts_with(k.path || '/', r.prefix)
    )
    AND k.commit_id + 0 > $7
    AND (SELECT NOT r.is_removed FROM git_repository AS r WHERE r.id = c.repo_id)
GROUP BY c.id
ORDER BY c.id
LIMIT $8;
