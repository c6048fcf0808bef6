-- The copies that one directory has of these commits.
-- Parameters: $1 the originals' ids, $2 scope.
-- Locks: none.
SELECT original_oid, oid FROM monorepo_commit_copy
WHERE original_oid = any($1::text[]) AND scope = $2;
