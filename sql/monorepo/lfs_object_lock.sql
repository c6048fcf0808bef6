-- Waits for whoever is linking these LFS objects, so that the next statement sees all their links.
-- Parameters: $1 oids.
-- Locks: the objects' rows.
SELECT oid FROM monorepo_lfs_object
WHERE oid = any($1::text[])
ORDER BY oid
FOR UPDATE;
