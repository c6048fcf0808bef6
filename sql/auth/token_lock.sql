-- Puts all changes to tokens in order, so that none is issued by one that is being revoked.
-- Parameters: none.
-- Locks: the one lock of token changes, first in its transaction.
SELECT pg_advisory_xact_lock(hashtextextended('monotrunk tokens', 0));
