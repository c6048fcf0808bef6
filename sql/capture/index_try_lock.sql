-- Whether this transaction is now the only one to index or erase what is derived from a session.
-- Its commit need not be waited for: if that is lost, so is the deletion of the request.
-- Parameters: $1 capture_id.
-- Locks: the session's index, without waiting.
SELECT
    pg_try_advisory_xact_lock(hashtextextended('monotrunk session index', $1)) AS is_held,
    set_config('synchronous_commit', 'off', TRUE) AS synchronous_commit;
