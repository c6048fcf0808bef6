-- The migrations that this database has had.
-- Parameters: none.
-- Locks: none.
SELECT version FROM storage_migration ORDER BY version;
