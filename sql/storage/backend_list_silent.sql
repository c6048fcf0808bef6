-- This installation's transactions that are waiting for their client, whether idle, in the middle
-- of a statement or unable to send its result, and whether anyone is waiting for them.
-- Parameters: none.
-- Locks: none.
SELECT
    holder.pid,
    holder.state_change,
    (
        SELECT progress.bytes_processed FROM pg_stat_progress_copy AS progress
        WHERE progress.pid = holder.pid
    ) AS copied_bytes,
    EXISTS (
        SELECT 1 FROM pg_stat_activity AS waiter
        WHERE waiter.wait_event_type = 'Lock' AND holder.pid = any(pg_blocking_pids(waiter.pid))
    ) AS is_blocking
FROM pg_stat_activity AS holder
WHERE
    holder.datname = current_database() AND holder.usename = session_user
    AND holder.application_name = 'monotrunk'
    AND holder.xact_start IS NOT NULL AND holder.wait_event_type = 'Client'
    AND holder.state_change < now() - interval '1 second';
