-- Takes the entries within (lo, hi] out of the log, for compaction to compare and replace.
-- Parameters: $1 repository id, $2 lo, $3 hi.
-- Locks: those entries; the caller holds compaction_try_lock.
WITH deleted AS (
    DELETE FROM git_log_entry
    WHERE repo_id = $1 AND hi > $2 AND hi <= $3
    RETURNING lo, hi, stamps, object_key
)

SELECT lo, hi, stamps, object_key FROM deleted ORDER BY hi;
