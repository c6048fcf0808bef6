-- Orders the claims, commits and deletion of one content's object.
-- Parameters: $1 the object's key, which holds the deployment, tenant and digest.
-- Locks: an advisory lock on that key, until the transaction ends.
SELECT pg_advisory_xact_lock(hashtextextended($1, 0));
