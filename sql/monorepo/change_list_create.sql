-- Opens a change list. No row: the link is taken.
-- Parameters: $1 link, $2 path, $3 owner, $4 token name, $5 branch, $6 title, $7 base, $8 head.
-- Locks: none more; the caller holds the monorepo's repository_lock.
INSERT INTO monorepo_change_list (link, path, owner, token_name, branch, title, base, head)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (link) DO NOTHING
RETURNING id;
