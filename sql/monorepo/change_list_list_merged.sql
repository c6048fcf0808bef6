-- The change lists that were last merged at a path, for those stacked on them.
-- Parameters: $1 path, $2 row limit.
-- Locks: none.
SELECT merge_commit, head FROM monorepo_change_list
WHERE path = $1 AND merge_commit IS NOT NULL
ORDER BY merged_at DESC
LIMIT $2;
