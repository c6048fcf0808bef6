-- The moved lines that have waited longest to be traced to the commits that added them.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 row limit.
-- Locks: none beyond the round's.
SELECT m.id, m.old_path, m.old_numbers, c.repo_id, c.scope, c.oid
FROM provenance_move AS m
INNER JOIN provenance_commit AS c ON m.commit_id = c.id
WHERE m.due_at <= now() AND c.deployment_id = $1 AND c.tenant_id = $2
ORDER BY m.due_at
LIMIT $3;
