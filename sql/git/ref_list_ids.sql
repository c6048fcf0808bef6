-- Everything that a repository's refs point at, for building its bitmaps in the background.
-- Parameters: $1 repository id.
-- Locks: none.
SELECT DISTINCT oid
FROM git_ref
WHERE repo_id = $1;
