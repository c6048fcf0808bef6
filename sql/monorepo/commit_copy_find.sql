-- The originals of those of these commits that are copies.
-- Parameters: $1 commit ids.
-- Locks: none.
SELECT oid, original_oid, original_scope FROM monorepo_commit_copy WHERE oid = any($1::text[]);
