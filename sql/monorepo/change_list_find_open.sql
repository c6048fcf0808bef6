-- The newest open change list that writes of this origin gather in.
-- Parameters: $1 path, $2 owner, $3 token name or null, $4 branch, or null for the API.
-- Locks: none; the caller holds the monorepo's repository_lock.
SELECT
    id, link, path, owner, token_name, branch, title, base, head, status,
    opened_at, updated_at, merged_at, description, follows_branch, merge_commit
FROM monorepo_change_list
WHERE
    owner = $2
    AND status = 'Open'
    AND path = $1
    AND token_name IS NOT DISTINCT FROM $3
    AND branch IS NOT DISTINCT FROM $4
ORDER BY id DESC
LIMIT 1;
