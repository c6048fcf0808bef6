-- Deletes some of the receipts that have expired, and counts them.
-- Parameters: $1 how long one is kept, $2 the most to delete.
-- Locks: those receipts; rows that another node is deleting are skipped.
WITH deleted AS (
    DELETE FROM monorepo_commit_receipt
    WHERE
        ctid = any(array(
            SELECT old.ctid
            FROM monorepo_commit_receipt AS old
            WHERE old.created_at < now() - $1::interval
            ORDER BY old.created_at
            LIMIT $2
            FOR UPDATE SKIP LOCKED
        ))
    RETURNING 1
)

SELECT count(*) AS receipts FROM deleted;
