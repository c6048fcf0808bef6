-- The files with claims or moved lines that have some contents, in commits of some times.
-- Parameters: $1 deployment_id, $2 tenant_id. Then arrays: $3 closed_at, $4 blob ids.
-- Locks: none.
SELECT asked.n, c.oid, c.scope, stored.path
FROM unnest($3::timestamptz[], $4::text[]) WITH ORDINALITY AS asked (closed_at, blob_oid, n)
CROSS JOIN
    LATERAL (
        SELECT known.id, known.oid, known.scope
        FROM provenance_commit AS known
        WHERE
            known.is_diffed AND known.closed_at = asked.closed_at
            AND known.deployment_id = $1 AND known.tenant_id = $2
        OFFSET 0
    ) AS c
CROSS JOIN
    LATERAL (
        SELECT k.path FROM provenance_claim AS k
        WHERE k.commit_id = c.id AND k.blob_oid = asked.blob_oid
        UNION
        SELECT m.path FROM provenance_move AS m
        WHERE m.commit_id = c.id AND m.blob_oid = asked.blob_oid
    ) AS stored
ORDER BY asked.n, c.id, stored.path;
