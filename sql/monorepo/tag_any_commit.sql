-- Some tagged commit of an ImportRepo, to stand in for HEAD when it has no branch left.
-- Parameters: $1 repository id.
-- Locks: none.
SELECT object_id
FROM monorepo_tag
WHERE repo_id = $1 AND scope = '/' AND object_type = 'commit'
ORDER BY name
LIMIT 1;
