-- Drops the tag records of a removed repository.
-- Parameters: $1 repository id.
-- Locks: those records; the caller ran repository_mark_removed.
DELETE FROM monorepo_tag
WHERE repo_id = $1;
