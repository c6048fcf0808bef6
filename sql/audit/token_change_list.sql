-- Issues and revocations of tokens.
-- Newest first. Run after planner_use_values, so that absent filters drop out.
-- Parameters: $1 the time and $2 the id to start below, $3 earliest time or null,
--   $4 actor or null, $5 row limit.
-- Locks: none.
SELECT
    a.id, a.created_at, a.actor, a.action, a.token_id, t.owner AS token_owner
FROM auth_audit AS a
INNER JOIN auth_token AS t ON a.token_id = t.id
WHERE
    (a.created_at, a.id) < ($1, $2)
    AND ($3::timestamptz IS NULL OR a.created_at >= $3)
    AND ($4::text IS NULL OR a.actor = $4)
ORDER BY a.created_at DESC, a.id DESC
LIMIT $5;
