-- Forgets commits that have left an ImportRepo's main branch, and gives notice of the edits that
-- are free again.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo_id, $4 the commits, or null for all.
-- Locks: their claims.
WITH gone AS (
    DELETE FROM provenance_commit
    WHERE
        deployment_id = $1 AND tenant_id = $2 AND repo_id = $3 AND repo_id != 0
        AND ($4::text[] IS NULL OR oid = any($4))
    RETURNING id
)

INSERT INTO agent_capture_edit_notice (
    deployment_id, tenant_id, capture_id, reach, earliest_at, latest_at
)
SELECT $1, $2, e.capture_id, e.reach, min(e.earliest_at), max(e.latest_at)
FROM gone
INNER JOIN provenance_claim AS k ON gone.id = k.commit_id
INNER JOIN agent_capture_edit AS e ON k.edit_id = e.id
WHERE e.reach IS NOT NULL
GROUP BY e.capture_id, e.reach;
