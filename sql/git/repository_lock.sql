-- Makes this transaction the repository's one writer, across all nodes. No row: it was removed.
-- Parameters: $1 repository id.
-- Locks: the repository's row, in a mode that lets compaction go on.
SELECT
    head_seq,
    head_stamp,
    -- Evaluated before the row is locked, so they bound this wait too. The second frees the lock
    -- if its holder's node freezes.
    set_config('lock_timeout', '20s', TRUE) AS lock_timeout,
    set_config('idle_in_transaction_session_timeout', '60s', TRUE) AS idle_timeout,
    -- The writer's plans are cached. One made while a table was tiny would otherwise go on scanning
    -- it, under this lock, as a burst of writes makes it grow.
    set_config('enable_seqscan', 'off', TRUE) AS scans,
    set_config('jit', 'off', TRUE) AS jit
FROM git_repository
WHERE id = $1 AND NOT is_removed
FOR NO KEY UPDATE;
