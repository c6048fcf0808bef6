-- The matches among the newest passages, which is enough for a common word. Run after
-- planner_prepare, so that absent filters drop out.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo prefixes (each ends in a slash),
--   $4 producer_id or null, $5 the token that created them or null for any, $6 agent or null,
--   $7 earliest time or null, $8 role or null, $9 a tsquery, $10 id to start below, $11 row limit.
-- Locks: none.
SELECT p.id
FROM (
    SELECT newest.id, newest.capture_id, newest.happened_at, newest.kind, newest.terms
    FROM agent_capture_passage AS newest
    WHERE newest.id < $10
    ORDER BY newest.id DESC
    LIMIT 10000
) AS p
WHERE
    p.terms @@ $9::text::tsquery
    AND ($7::timestamptz IS NULL OR p.happened_at >= $7)
    AND ($8::text IS NULL OR p.kind = $8)
    AND (
        SELECT $6::text IS NULL OR i.agent = $6
        FROM agent_capture_session AS s
        INNER JOIN agent_capture_index AS i ON s.id = i.capture_id
        WHERE
            s.id = p.capture_id AND s.deployment_id = $1 AND s.tenant_id = $2
            AND EXISTS (
                SELECT 1 FROM unnest($3::text[]) AS r (prefix)
                WHERE starts_with(s.repo_id || '/', r.prefix)
            )
            AND ($4::text IS NULL OR s.producer_id = $4)
            AND ($5::bigint IS NULL OR s.token_id = $5)
    )
ORDER BY p.id DESC
LIMIT $11;
