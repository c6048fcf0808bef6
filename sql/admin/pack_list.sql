-- The Git packs that are kept in the object store.
-- Parameters: none.
-- Locks: none.
SELECT object_key, size_bytes FROM git_log_entry WHERE object_key IS NOT NULL;
