-- Stops committed objects from being deleted, and clears away leases that killed processes left.
-- Parameters: $1 the lease's id, $2 its lifetime.
-- Locks: the expired leases' rows.
WITH cleared AS (
    DELETE FROM storage_backup_lease
    WHERE expires_at <= clock_timestamp()
)

INSERT INTO storage_backup_lease (id, expires_at) VALUES ($1, clock_timestamp() + $2::interval)
ON CONFLICT (id) DO NOTHING;
