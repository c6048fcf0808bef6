-- Whether a commit was ever the head of one of a directory's branches other than main.
-- Parameters: $1 path, $2 commit id.
-- Locks: none.
SELECT id FROM monorepo_landing
WHERE
    path = $1 AND new_oid = $2
    AND repo_id = 0 AND starts_with(ref, 'refs/heads/') AND ref != 'refs/heads/main'
LIMIT 1;
