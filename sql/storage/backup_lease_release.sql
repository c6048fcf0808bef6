-- Lets objects be deleted again.
-- Parameters: $1 the lease's id.
-- Locks: the lease's row.
DELETE FROM storage_backup_lease
WHERE id = $1;
