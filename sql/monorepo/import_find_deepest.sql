-- The deepest live ImportRepo at any of these paths, with the commit of its default branch.
-- Parameters: $1 a path and its ancestors.
-- Locks: none.
SELECT mounted.repo_id, mounted.path, ref.oid AS head
FROM monorepo_import AS mounted
INNER JOIN git_repository AS repository ON mounted.repo_id = repository.id
LEFT JOIN git_ref AS ref
    ON repository.id = ref.repo_id AND ref.scope = '/' AND repository.default_branch = ref.name
WHERE mounted.path = any($1::text[])
ORDER BY length(mounted.path) DESC
LIMIT 1;
