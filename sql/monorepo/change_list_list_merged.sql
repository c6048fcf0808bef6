-- The change lists merged at a path that one may be stacked on: the last before it was opened, and
-- all since. So none is forgotten while it is open, which would move its base back.
-- Parameters: $1 path, $2 when it was opened, $3 how many from before.
-- Locks: none.
(
    SELECT merge_commit, head FROM monorepo_change_list
    WHERE path = $1 AND merge_commit IS NOT NULL AND merged_at < $2
    ORDER BY merged_at DESC
    LIMIT $3
)
UNION ALL
SELECT merge_commit, head FROM monorepo_change_list
WHERE path = $1 AND merge_commit IS NOT NULL AND merged_at >= $2;
