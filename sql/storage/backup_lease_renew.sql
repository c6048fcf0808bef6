-- Extends a lease. No row if it has run out, in which case objects may have been deleted.
-- Parameters: $1 the lease's id, $2 its lifetime.
-- Locks: the lease's row.
UPDATE storage_backup_lease
SET expires_at = clock_timestamp() + $2::interval
WHERE id = $1 AND expires_at > clock_timestamp()
RETURNING id;
