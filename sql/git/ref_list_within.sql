-- The refs of a directory and of all those below it.
-- Parameters: $1 repository id, $2 a scope other than '/'.
-- Locks: none.
SELECT scope, name, oid FROM git_ref
WHERE repo_id = $1 AND scope = $2
UNION ALL
SELECT scope, name, oid FROM git_ref
-- '0' is the byte after '/', so this is a prefix scan in which '%' and '_' are ordinary.
WHERE repo_id = $1 AND scope > $2 || '/' AND scope < $2 || '0';
