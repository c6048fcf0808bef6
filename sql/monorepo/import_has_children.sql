-- Whether another ImportRepo is registered below a path.
-- Parameters: $1 path.
-- Locks: none; the caller holds the monorepo's repository_lock.
SELECT EXISTS (
    SELECT 1 FROM monorepo_import
    -- '0' is the byte after '/', so this is a prefix scan in which '%' and '_' are ordinary.
    WHERE path > $1::text || '/' AND path < $1::text || '0'
);
