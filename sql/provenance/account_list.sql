-- What is stored about files of commits: claims, and moved lines.
-- Parameters: $1 deployment_id, $2 tenant_id. Then arrays: $3 the commits' oids, $4 paths.
-- Locks: none.
SELECT stored.*, asked.n, c.repo_id, c.scope
FROM unnest($3::text[], $4::text[]) WITH ORDINALITY AS asked (oid, path, n)
CROSS JOIN
    LATERAL (
        SELECT known.id, known.repo_id, known.scope
        FROM provenance_commit AS known
        WHERE known.oid = asked.oid AND known.deployment_id = $1 AND known.tenant_id = $2
        OFFSET 0
    ) AS c
CROSS JOIN LATERAL (
    SELECT k.line_numbers, k.edit_id, NULL AS old_numbers, NULL AS origins
    FROM provenance_claim AS k
    WHERE
        k.commit_id = c.id AND left(k.path, 512) = left(asked.path, 512) COLLATE "C"  -- noqa: RF03
        AND k.path = asked.path
    UNION ALL
    SELECT m.line_numbers, NULL, m.old_numbers, m.origins::text
    FROM provenance_move AS m
    WHERE
        m.commit_id = c.id AND left(m.path, 512) = left(asked.path, 512) COLLATE "C"  -- noqa: RF03
        AND m.path = asked.path
    LIMIT ALL OFFSET 0
) AS stored;
