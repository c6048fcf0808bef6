-- Records a migration, in the transaction that applied it.
-- Parameters: $1 version, $2 name.
-- Locks: none; the caller holds migration_lock.
INSERT INTO storage_migration (version, name) VALUES ($1, $2);
