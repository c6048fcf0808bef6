-- Whether this connection refuses writes, as on a standby.
-- Parameters: none.
-- Locks: none.
SELECT current_setting('transaction_read_only')::boolean AS is_read_only;
