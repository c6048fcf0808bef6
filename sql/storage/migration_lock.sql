-- Makes nodes that start together migrate one after another.
-- Parameters: none.
-- Locks: an advisory lock, to the end of the transaction.
SELECT pg_advisory_xact_lock(hashtextextended('monotrunk migrations', 0));
