-- Merges, closes or reopens a change list.
-- Parameters: $1 id, $2 status.
-- Locks: its row; the caller holds the monorepo's repository_lock.
UPDATE monorepo_change_list
SET status = $2, updated_at = now(), merged_at = CASE WHEN $2 = 'Merged' THEN now() END
WHERE id = $1;
