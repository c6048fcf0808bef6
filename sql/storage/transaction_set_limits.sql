-- Sent with BEGIN. A live process speaks every two seconds, so one that idles longer is frozen.
-- Parameters: none.
-- Locks: none.
SELECT
    set_config('idle_in_transaction_session_timeout', '12s', TRUE) AS idle_timeout,
    set_config('lock_timeout', '20s', TRUE) AS lock_timeout;
