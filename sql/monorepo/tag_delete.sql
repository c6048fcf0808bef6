-- Deletes tag records, and returns the names that existed.
-- Parameters: $1 repository id, $2 scope, $3 names.
-- Locks: those records; the caller holds that repository's repository_lock.
DELETE FROM monorepo_tag
WHERE repo_id = $1 AND scope = $2 AND name = any($3::text[])
RETURNING name;
