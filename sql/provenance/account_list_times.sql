-- Those of some times at which a commit with claims or moved lines closed.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the times.
-- Locks: none.
SELECT asked.closed_at
FROM unnest($3::timestamptz[]) AS asked (closed_at)
CROSS JOIN LATERAL (
    SELECT 1
    FROM provenance_commit AS c
    WHERE
        c.is_diffed AND c.closed_at = asked.closed_at AND c.deployment_id = $1 AND c.tenant_id = $2
        AND (
            (SELECT TRUE FROM provenance_claim AS k WHERE k.commit_id = c.id LIMIT 1)
            OR (SELECT TRUE FROM provenance_move AS m WHERE m.commit_id = c.id LIMIT 1)
        )
    LIMIT 1
) AS found;
