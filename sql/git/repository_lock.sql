-- Makes this transaction the repository's one writer, across all nodes. No row: it was removed.
-- It must come first in its transaction, which is begun again after each short turn of waiting.
-- Parameters: $1 repository id.
-- Locks: the repository's row, in a mode that lets compaction go on.
WITH held AS (
    -- Evaluated before the row is locked, so it bounds this wait.
    SELECT head_seq, head_stamp, set_config('lock_timeout', '3s', TRUE) AS turn
    FROM git_repository
    WHERE id = $1 AND NOT is_removed
    FOR NO KEY UPDATE
)

SELECT
    head_seq,
    head_stamp,
    set_config('lock_timeout', '20s', TRUE) AS lock_timeout,
    -- The writer's plans are cached. One made while a table was tiny would otherwise go on scanning
    -- it, under this lock, as a burst of writes makes it grow.
    set_config('enable_seqscan', 'off', TRUE) AS scans,
    set_config('jit', 'off', TRUE) AS jit
FROM held;
