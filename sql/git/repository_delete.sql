-- Deletes a removed repository whose log has been swept.
-- Parameters: $1 repository id.
-- Locks: the repository's row.
DELETE FROM git_repository
WHERE id = $1 AND is_removed;
