-- The ImportRepos that were removed and still have commits here.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: none.
SELECT removal.repo_id
FROM monorepo_import_cleanup AS removal
WHERE (
    SELECT TRUE FROM provenance_commit AS c
    WHERE
        c.repo_id = removal.repo_id AND c.repo_id != 0
        AND c.deployment_id = $1 AND c.tenant_id = $2
    LIMIT 1
);
