-- Which kinds of work are waiting.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: none.
SELECT
    r.landing_id < (SELECT coalesce(max(l.id), 0) FROM monorepo_landing AS l) AS has_landings,
    EXISTS (
        SELECT 1 FROM agent_capture_index_request AS q
        WHERE q.deployment_id = $1 AND q.tenant_id = $2 AND q.due_at <= now()
    ) AS has_sessions,
    (
        SELECT min(w.due_at) <= now() FROM provenance_walk AS w
        WHERE w.deployment_id = $1 AND w.tenant_id = $2
    ) AS has_walks,
    (
        SELECT min(n.id) IS NOT NULL FROM agent_capture_edit_notice AS n
        WHERE n.deployment_id = $1 AND n.tenant_id = $2 AND n.reach != ''
    ) AS has_notices,
    (
        SELECT min(c.closed_at) IS NOT NULL FROM provenance_commit AS c
        WHERE c.deployment_id = $1 AND c.tenant_id = $2 AND c.due_at <= now()
    ) AS has_commits,
    (SELECT min(m.due_at) <= now() FROM provenance_move AS m) AS has_moves
FROM provenance_round AS r
WHERE r.deployment_id = $1 AND r.tenant_id = $2;
