-- The live ImportRepos below a path.
-- Parameters: $1 path.
-- Locks: none.
SELECT path FROM monorepo_import
-- '0' is the byte after '/', so this is a prefix scan in which '%' and '_' are ordinary.
WHERE path > $1::text || '/' AND path < $1::text || '0';
