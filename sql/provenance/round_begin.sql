-- Queues all that has landed, unless that has been done for this matcher or for a newer one.
-- Higher directories go first, since the first release left their copies below unmarked.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the matcher's version, $4 how long a commit's
--   window is at the least.
-- Locks: the tenant's round.
WITH begun AS (
    INSERT INTO provenance_round AS r (deployment_id, tenant_id, matcher_version, landing_id)
    VALUES ($1, $2, $3, (SELECT coalesce(max(l.id), 0) FROM monorepo_landing AS l))
    ON CONFLICT (deployment_id, tenant_id) DO UPDATE
        SET matcher_version = excluded.matcher_version
        WHERE r.matcher_version < excluded.matcher_version
    RETURNING matcher_version
),

outdated AS (
    UPDATE provenance_commit
    SET
        due_at = CASE WHEN is_diffed THEN now() ELSE due_at END,
        is_diffed = FALSE,
        opened_at = least(opened_at, closed_at - $4::interval)
    WHERE deployment_id = $1 AND tenant_id = $2 AND EXISTS (SELECT 1 FROM begun)
),

heads AS (
    SELECT tip.repo_id, tip.scope, tip.oid
    FROM git_ref AS tip
    WHERE
        tip.repo_id = 0 AND tip.name IN ('refs/heads/main', 'tombstone')
        AND tip.scope IN (SELECT written.path FROM monorepo_audit AS written)
    UNION ALL
    SELECT mounted.repo_id, mounted.path, tip.oid
    FROM monorepo_import AS mounted
    INNER JOIN git_repository AS repository ON mounted.repo_id = repository.id
    INNER JOIN git_ref AS tip
        ON repository.id = tip.repo_id AND repository.default_branch = tip.name
)

INSERT INTO provenance_walk (deployment_id, tenant_id, repo_id, scope, new_oid)
SELECT $1, $2, repo_id, scope, oid
FROM heads
WHERE EXISTS (SELECT 1 FROM begun)
ORDER BY scope;
