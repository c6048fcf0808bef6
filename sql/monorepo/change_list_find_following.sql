-- The open change list that follows a branch.
-- Parameters: $1 path, $2 the branch's ref name.
-- Locks: none; the caller holds the monorepo's repository_lock.
SELECT
    id, link, path, owner, token_name, branch, title, base, head, status,
    opened_at, updated_at, merged_at, description, follows_branch, merge_commit
FROM monorepo_change_list
WHERE path = $1 AND branch = $2 AND follows_branch AND status = 'Open';
