-- Merges, closes or reopens a change list.
-- Parameters: $1 id, $2 status, $3 base, $4 the commit that merged it, or null.
-- Locks: its row; the caller holds the monorepo's repository_lock.
UPDATE monorepo_change_list
SET
    status = $2,
    base = $3,
    merge_commit = $4,
    updated_at = now(),
    merged_at = CASE WHEN $2 = 'Merged' THEN now() END
WHERE id = $1;
