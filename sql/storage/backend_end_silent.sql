-- Ends a session from backend_list_silent, which frees its locks. No row: it has spoken since.
-- Parameters: $1 its pid, $2 its state_change.
-- Locks: none.
SELECT pg_terminate_backend(pid) AS is_ended
FROM pg_stat_activity
WHERE pid = $1 AND state_change = $2 AND wait_event_type = 'Client';
