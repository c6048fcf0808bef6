-- Takes one due object off the list, unless a backup is running. The caller deletes the object
-- and then commits, so a failure puts the row back.
-- Parameters: $1 key prefix, or '' for any.
-- Locks: the garbage row; rows that another collector holds are skipped.
WITH taken AS (
    SELECT due.object_key
    FROM storage_garbage AS due
    WHERE
        due.due_at <= now()
        AND starts_with(due.object_key, $1)
        AND NOT EXISTS (
            SELECT 1 FROM storage_backup_lease AS lease
            WHERE lease.expires_at > clock_timestamp()
        )
    ORDER BY due.due_at
    LIMIT 1
    FOR UPDATE OF due SKIP LOCKED
)

DELETE FROM storage_garbage
WHERE object_key = (SELECT taken.object_key FROM taken)
RETURNING object_key;
