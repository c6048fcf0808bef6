-- The approvals of a change list's head, oldest first.
-- Parameters: $1 change list id.
-- Locks: none.
SELECT owner, write_paths, shown_paths, created_at FROM monorepo_approval
WHERE change_list_id = $1
ORDER BY created_at, owner;
