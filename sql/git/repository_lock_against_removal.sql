-- Keeps a repository from being removed, without stopping its writer. No row: it already was.
-- Parameters: $1 repository id.
-- Locks: the repository's row, against repository_mark_removed only.
SELECT TRUE AS is_live
FROM git_repository
WHERE id = $1 AND NOT is_removed
FOR KEY SHARE;
