-- Drops the refs of a removed repository.
-- Parameters: $1 repository id.
-- Locks: those refs; the caller ran repository_mark_removed.
DELETE FROM git_ref
WHERE repo_id = $1;
