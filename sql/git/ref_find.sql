-- One ref name in each of several scopes.
-- Parameters: $1 repository id, $2 scopes, $3 ref name.
-- Locks: none.
SELECT scope, oid
FROM git_ref
WHERE repo_id = $1 AND scope = any($2::text[]) AND name = $3;
