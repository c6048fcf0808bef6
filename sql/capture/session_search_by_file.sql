-- As session_search, but only sessions with a file operation at or below a monorepo path. It is a
-- query of its own because an optional subquery could not drive the plan.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo prefixes (each ends in a slash),
--   $4 a prefix common to them, $5 producer_id or null, $6 earliest start or null,
--   $7 id to start below, $8 row limit, $9 the token that created them or null for any,
--   $10 earliest activity or null, $11 a name as in session_find_named, or null,
--   $12 the path (ends in a slash), $13 kinds of operation or null.
-- Locks: none.
SELECT
    s.id, s.client_session_id, s.repo_id, s.tenant_id, s.deployment_id, s.producer_id,
    s.session_kind, s.started_at, s.ended_at, s.completeness, s.partial_reason, s.created_at,
    s.updated_at
FROM agent_capture_session AS s
WHERE
    s.deployment_id = $1 AND s.tenant_id = $2
    -- In byte order '0' follows '/', so this range is everything that starts with the prefix.
    AND s.repo_id || '/' >= $4 AND s.repo_id || '/' < left($4, -1) || '0'
    AND EXISTS (
        SELECT 1 FROM unnest($3::text[]) AS p (prefix)
        WHERE starts_with(s.repo_id || '/', p.prefix)
    )
    AND ($5::text IS NULL OR s.producer_id = $5)
    AND ($6::timestamptz IS NULL OR coalesce(s.started_at, s.created_at) >= $6)
    AND ($9::bigint IS NULL OR s.token_id = $9)
    AND (
        $11::text IS NULL OR s.client_session_id = $11
        OR substr(s.client_session_id, strpos(s.client_session_id, ':') + 1) = $11
    )
    -- An array, because an optional subquery could not drive the plan.
    AND ($10::timestamptz IS NULL OR s.id = any(array(
        SELECT started.id
        FROM agent_capture_session AS started
        WHERE
            started.deployment_id = $1 AND started.tenant_id = $2
            AND coalesce(started.started_at, started.created_at) >= $10
        UNION
        SELECT written.capture_id
        FROM (
            SELECT DISTINCT r.capture_id
            FROM agent_capture_ingest_receipt AS r
            WHERE
                r.deployment_id = $1 AND r.tenant_id = $2 AND r.created_at >= $10
                AND r.operation != 'session.put'
        ) AS written
        WHERE coalesce((
            SELECT latest.active_at >= $10
            FROM agent_capture_checkpoint AS latest
            WHERE latest.capture_id = written.capture_id
            ORDER BY latest.id DESC
            LIMIT 1
        ), TRUE)
    )))
    AND s.id < $7
    AND s.id IN (
        SELECT o.capture_id
        FROM agent_capture_file_op AS o
        WHERE
            -- The index holds only the start of each path; starts_with settles the rest.
            left(o.monorepo_path, 512) BETWEEN left($12, 512) AND left(left($12, -1) || '0', 512)
            AND starts_with(o.monorepo_path, $12)
            AND ($13::text[] IS NULL OR o.op = any($13))
    )
ORDER BY s.id DESC
LIMIT $8;
