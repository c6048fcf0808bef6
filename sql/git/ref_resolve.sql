-- What a ref points at, looking through an annotated tag.
-- Parameters: $1 repository id, $2 scope, $3 ref name.
-- Locks: none.
SELECT coalesce(peeled, oid) AS oid
FROM git_ref
WHERE repo_id = $1 AND scope = $2 AND name = $3;
