-- Lets one process at a time compact a repository. False: another one is.
-- Parameters: $1 repository id.
-- Locks: an advisory lock, to the end of the transaction.
SELECT
    pg_try_advisory_xact_lock(hashtextextended('monotrunk compaction', $1)) AS is_held,
    -- The transaction idles while git works. It holds no snapshot meanwhile, so vacuum goes on.
    -- Nobody waits for this lock, so a stalled process gets longer before its work is lost.
    set_config('idle_in_transaction_session_timeout', '60s', TRUE) AS idle_timeout;
