-- One change list.
-- Parameters: $1 link.
-- Locks: none.
SELECT
    id, link, path, owner, token_name, branch, title, base, head, status,
    opened_at, updated_at, merged_at, description, follows_branch, merge_commit
FROM monorepo_change_list
WHERE link = $1;
