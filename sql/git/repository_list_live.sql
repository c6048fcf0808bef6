-- Which of these repositories still exist.
-- Parameters: $1 repository ids.
-- Locks: none.
SELECT id
FROM git_repository
WHERE id = any($1::bigint[]) AND NOT is_removed;
