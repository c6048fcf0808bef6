-- Gives a session's edits their places in the monorepo, and gives notice of those that changed.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id (its index is locked). Then arrays:
--   $4 local_path, $5 path, $6 reach. Then $7 the clone's Git address, or empty.
-- Locks: the changed edits.
WITH misplaced AS (
    SELECT e.id, e.earliest_at, e.latest_at, e.reach AS old_reach, place.path, place.reach
    FROM agent_capture_edit AS e
    INNER JOIN unnest($4::text[], $5::text[], $6::text[]) AS place (local_path, path, reach)
        ON e.local_path = place.local_path
    WHERE
        e.capture_id = $3
        AND (e.path, e.reach, e.git_email) IS DISTINCT FROM (place.path, place.reach, $7::text)
),

moved AS (
    UPDATE agent_capture_edit AS e
    SET path = misplaced.path, reach = misplaced.reach, git_email = $7
    FROM misplaced
    WHERE e.id = misplaced.id
)

INSERT INTO agent_capture_edit_notice (
    deployment_id, tenant_id, capture_id, reach, earliest_at, latest_at
)
SELECT $1, $2, $3, affected.reach, min(misplaced.earliest_at), max(misplaced.latest_at)
FROM misplaced
CROSS JOIN LATERAL (VALUES (misplaced.old_reach), (misplaced.reach)) AS affected (reach)
WHERE affected.reach IS NOT NULL
GROUP BY affected.reach;
