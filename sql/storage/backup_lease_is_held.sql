-- Whether a backup is running, in which case no committed object may be deleted.
-- Parameters: none.
-- Locks: none.
SELECT EXISTS (SELECT 1 FROM storage_backup_lease WHERE expires_at > clock_timestamp());
