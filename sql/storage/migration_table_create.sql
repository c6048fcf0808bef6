-- The record of applied migrations, which therefore cannot be a migration itself.
-- Parameters: none.
-- Locks: none; the caller holds migration_lock.
CREATE TABLE IF NOT EXISTS storage_migration (
    version integer PRIMARY KEY,
    name text NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now()
);
