-- Everyone who ever put a commit on a directory's branch other than main.
-- Parameters: $1 path, $2 the branch's ref name.
-- Locks: none.
SELECT DISTINCT actor FROM monorepo_landing
WHERE
    path = $1 AND ref = $2 AND new_oid IS NOT NULL
    AND repo_id = 0 AND starts_with(ref, 'refs/heads/') AND ref != 'refs/heads/main';
