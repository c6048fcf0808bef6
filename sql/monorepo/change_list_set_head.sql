-- Gives an open change list its next head.
-- Parameters: $1 id, $2 base, $3 head.
-- Locks: its row; the caller holds the monorepo's repository_lock.
UPDATE monorepo_change_list SET base = $2, head = $3, updated_at = now()
WHERE id = $1;
