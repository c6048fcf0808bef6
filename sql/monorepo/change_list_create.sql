-- Opens a change list. No row: the link is taken.
-- Parameters: $1 link, $2 path, $3 owner, $4 token name, $5 branch, $6 title, $7 base, $8 head,
--   $9 description, $10 whether it follows the branch.
-- Locks: none more; the caller holds the monorepo's repository_lock.
INSERT INTO monorepo_change_list (
    link, path, owner, token_name, branch, title, base, head, description, follows_branch
)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
ON CONFLICT (link) DO NOTHING
RETURNING
    id, link, path, owner, token_name, branch, title, base, head, status,
    opened_at, updated_at, merged_at, description, follows_branch, merge_commit;
