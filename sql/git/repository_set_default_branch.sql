-- Points a repository's HEAD at a branch.
-- Parameters: $1 repository id, $2 full ref name.
-- Locks: none more; the caller holds repository_lock.
UPDATE git_repository SET default_branch = $2
WHERE id = $1;
