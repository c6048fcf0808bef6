-- The next landings, and whether each moved the main branch of a repository that still exists.
-- Parameters: $1 id to start after, $2 row limit.
-- Locks: none.
SELECT
    l.id, l.kind, l.repo_id, l.path AS scope, l.old_oid, l.new_oid, l.created_at,
    -- One commit on the old tip, which the server made just then.
    l.kind = 'api' AND l.old_oid IS NOT NULL AND l.new_oid IS NOT NULL AS is_api_edit,
    coalesce((
        SELECT r.default_branch = l.ref AND NOT r.is_removed
        FROM git_repository AS r
        WHERE r.id = l.repo_id
    ), FALSE) AS is_main
FROM monorepo_landing AS l
WHERE l.id > $1
ORDER BY l.id
LIMIT $2;
