-- Unregisters an ImportRepo and opens its entry in the removal ledger.
-- Parameters: $1 repository id, $2 requester.
-- Locks: its registration; the caller holds the monorepo's repository_lock.
WITH detached AS (
    DELETE FROM monorepo_import
    WHERE repo_id = $1
    RETURNING repo_id, path
)

INSERT INTO monorepo_import_cleanup (path, repo_id, requester)
SELECT path, repo_id, $2 AS requester FROM detached
RETURNING id;
