-- A page of one repo's sessions, oldest first.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo_id, $4 producer_id or null for all,
--   $5 id to start after, $6 row limit, $7 the token that created them or null for any.
-- Locks: none.
SELECT
    id, client_session_id, repo_id, tenant_id, deployment_id, producer_id,
    session_kind, started_at, ended_at, completeness, partial_reason, created_at,
    updated_at
FROM agent_capture_session
WHERE
    deployment_id = $1 AND tenant_id = $2
    -- Spelled as the index is.
    AND repo_id || '/' = $3 || '/'
    AND ($4::text IS NULL OR producer_id = $4)
    AND ($7::bigint IS NULL OR token_id = $7)
    AND id > $5
ORDER BY id
LIMIT $6;
