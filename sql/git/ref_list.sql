-- A scope's refs and the log head that holds their objects, as of one moment. One row with a null
-- name: no refs. No row: a removed repository.
-- Parameters: $1 repository id, $2 scope.
-- Locks: none.
SELECT
    repository.head_seq,
    repository.head_stamp,
    repository.default_branch,
    ref.name,
    ref.oid,
    ref.peeled
FROM git_repository AS repository
LEFT JOIN git_ref AS ref ON repository.id = ref.repo_id AND ref.scope = $2
WHERE repository.id = $1 AND NOT repository.is_removed
ORDER BY ref.name;
