-- Every ref of every live repository, for `admin check`. Reads the whole table.
-- Parameters: none.
-- Locks: none.
SELECT repository.id AS repo_id, ref.scope, ref.name, ref.oid
FROM git_repository AS repository
LEFT JOIN git_ref AS ref ON repository.id = ref.repo_id
WHERE NOT repository.is_removed
ORDER BY repository.id, ref.scope, ref.name;
