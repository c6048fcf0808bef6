-- The landings near some places, oldest first, among a stretch of ids. Every row also tells where
-- the stretch ends and when its starting landing was made. If none is near, one row tells only
-- that; if there are no landings at all, there is no row.
-- Parameters: $1 the id to start after, $2 the stretch's length, $3 the places and the directories
--   above them, $4 the places with a final slash, $5 row limit.
-- Locks: none.
WITH edge AS (
    SELECT e.id, e.created_at
    FROM monorepo_landing AS e
    WHERE e.id >= least($1::bigint + $2::bigint, (SELECT max(m.id) FROM monorepo_landing AS m))
    ORDER BY e.id
    LIMIT 1
)

SELECT
    near.*,
    edge.id AS edge_id,
    edge.created_at AS edge_time,
    (SELECT s.created_at FROM monorepo_landing AS s WHERE s.id = $1) AS start_time
FROM edge
LEFT JOIN LATERAL (
    SELECT
        l.id, l.created_at, l.kind, l.actor, l.repo_id, l.path, l.ref, l.old_oid, l.new_oid,
        l.followers, l.default_oid, coalesce(l.changed_within, l.path) AS extent,
        (
            SELECT r.default_branch FROM git_repository AS r
            WHERE r.id = l.repo_id AND NOT r.is_removed
        ) AS default_branch
    FROM monorepo_landing AS l
    WHERE
        l.id > $1 AND l.id <= edge.id
        AND (
            coalesce(l.changed_within, l.path) = any($3::text[])
            OR EXISTS (
                SELECT 1 FROM unnest($4::text[]) AS place (prefix)
                WHERE starts_with(coalesce(l.changed_within, l.path), place.prefix)
            )
        )
    ORDER BY l.id
    LIMIT $5
) AS near ON TRUE
ORDER BY near.id;
