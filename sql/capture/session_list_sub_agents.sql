-- A page of the sub-agents of some sessions, oldest first. One that worked in another repo belongs
-- to its parent too, unless that repo has a copy of the parent.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the parents' ids, $4 repo prefixes (each ends in a
--   slash), $5 producer_id or null, $6 the token that created them or null for any,
--   $7 whether to include erased ones, $8 id to start after, $9 row limit or null.
-- Locks: none.
SELECT DISTINCT ON (s.id)
    s.id, s.client_session_id, s.repo_id, s.tenant_id, s.deployment_id, s.producer_id,
    s.session_kind, s.started_at, s.ended_at, s.completeness, s.partial_reason, s.created_at,
    s.updated_at, p.id AS parent_id
FROM agent_capture_session AS p
INNER JOIN agent_capture_session AS s
    ON
        p.deployment_id = s.deployment_id AND p.tenant_id = s.tenant_id
        AND p.producer_id = s.producer_id AND p.id != s.id
        -- Spelled as the index is.
        AND p.client_session_id
        = coalesce(s.parent_name, substring(s.client_session_id, '^(claude-code:[^:]+):.'))
WHERE
    p.deployment_id = $1 AND p.tenant_id = $2 AND p.id = any($3::bigint[])
    AND (
        s.repo_id = p.repo_id
        OR NOT EXISTS (
            SELECT 1
            FROM agent_capture_session AS nearer
            WHERE
                nearer.deployment_id = $1 AND nearer.tenant_id = $2 AND nearer.repo_id = s.repo_id
                AND nearer.producer_id = p.producer_id
                AND nearer.client_session_id = p.client_session_id
        )
    )
    AND EXISTS (
        SELECT 1 FROM unnest($4::text[]) AS r (prefix) WHERE starts_with(p.repo_id || '/', r.prefix)
    )
    AND EXISTS (
        SELECT 1 FROM unnest($4::text[]) AS r (prefix) WHERE starts_with(s.repo_id || '/', r.prefix)
    )
    AND ($5::text IS NULL OR p.producer_id = $5)
    AND ($6::bigint IS NULL OR (p.token_id = $6 AND s.token_id = $6))
    AND (
        $7::boolean
        OR NOT EXISTS (
            SELECT 1 FROM agent_capture_tombstone AS t
            WHERE t.capture_id = s.id AND t.erased_at IS NOT NULL
        )
    )
    AND s.id > $8
ORDER BY s.id, p.id
LIMIT $9;
