-- At start-up: a repository that this import dir would strand. That is an ImportRepo outside it,
-- or a directory with a tip inside it or, the root aside, above it. Reads every import and tip.
-- Parameters: $1 the configured import dir.
-- Locks: none.
SELECT path FROM monorepo_import
WHERE NOT starts_with(path, $1::text || '/')
UNION ALL
SELECT scope AS path FROM git_ref
WHERE
    repo_id = 0
    AND name = 'refs/heads/main'
    AND (starts_with(scope, $1::text || '/') OR starts_with($1::text || '/', scope || '/'))
LIMIT 1;
