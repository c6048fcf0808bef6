-- The session that this one is a sub-agent of, preferring the copy in its own repo.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id.
-- Locks: none.
SELECT p.id, t.erased_at IS NOT NULL AS is_erased
FROM agent_capture_session AS s
INNER JOIN agent_capture_session AS p
    ON
        s.deployment_id = p.deployment_id AND s.tenant_id = p.tenant_id
        AND s.producer_id = p.producer_id AND s.id != p.id
        -- Spelled as the index is.
        AND p.client_session_id
        = coalesce(s.parent_name, substring(s.client_session_id, '^(claude-code:[^:]+):.'))
LEFT JOIN agent_capture_tombstone AS t ON p.id = t.capture_id
WHERE s.deployment_id = $1 AND s.tenant_id = $2 AND s.id = $3
ORDER BY p.repo_id = s.repo_id DESC, p.id ASC
LIMIT 1;
