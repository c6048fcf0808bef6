-- Sent with BEGIN for a migration, backup, restore or check, to lift the role's and the server's
-- time limits. If its process freezes, backend_end_silent still ends it.
-- Parameters: none.
-- Locks: none.
SELECT
    set_config('statement_timeout', '0', TRUE) AS statement_timeout,
    set_config('lock_timeout', '0', TRUE) AS lock_timeout,
    set_config('idle_in_transaction_session_timeout', '0', TRUE) AS idle_timeout,
    -- From PostgreSQL 17 on.
    CASE
        WHEN current_setting('transaction_timeout', TRUE) IS NOT NULL
            THEN set_config('transaction_timeout', '0', TRUE)
    END AS transaction_timeout;
