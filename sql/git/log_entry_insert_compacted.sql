-- Puts one uploaded pack in the place of the entries just deleted.
-- Parameters: $1 repository id, $2 lo, $3 hi, $4 their stamps, $5 size, $6 object key.
-- Locks: none more; the caller holds compaction_try_lock.
INSERT INTO git_log_entry (repo_id, lo, hi, stamps, size_bytes, object_key)
VALUES ($1, $2, $3, $4, $5, $6);
