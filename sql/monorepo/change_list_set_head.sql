-- Gives a change list its next head, which voids the approvals of any other.
-- Parameters: $1 id, $2 base, $3 head.
-- Locks: its row and its approvals; the caller holds the monorepo's repository_lock.
WITH voided AS (
    DELETE FROM monorepo_approval
    WHERE
        change_list_id = $1
        AND $3 != (SELECT own.head FROM monorepo_change_list AS own WHERE own.id = $1)
)

UPDATE monorepo_change_list SET base = $2, head = $3, updated_at = now()
WHERE id = $1;
