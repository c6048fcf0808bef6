-- Moves of branches and tags, in a directory or followed by the tip of one. With them come those
-- of the monorepo's tips above it, marked, since only their trees tell whether they changed it.
-- Newest first. Run after planner_use_values, so that absent filters drop out.
-- Parameters: $1 the time and $2 the id to start below, $3 earliest time or null,
--   $4 actor or null, $5 row limit, $6 a path that ends in a slash, or null.
-- Locks: none.
SELECT
    l.id, l.created_at, l.actor, l.kind AS action, l.path, l.ref, l.old_oid, l.new_oid,
    NOT place.is_within AS is_above
FROM monorepo_landing AS l
CROSS JOIN
    LATERAL (
        SELECT
            $6::text IS NULL
            OR starts_with(l.path || '/', $6)
            OR EXISTS (
                SELECT 1 FROM jsonb_object_keys(l.followers) AS follower (path)
                WHERE starts_with(follower.path || '/', $6)
            ) AS is_within
    ) AS place
WHERE
    (l.created_at, l.id) < ($1, $2)
    AND ($3::timestamptz IS NULL OR l.created_at >= $3)
    AND ($4::text IS NULL OR l.actor = $4)
    AND (
        place.is_within
        OR (
            l.repo_id = 0 AND l.ref = 'refs/heads/main'
            AND starts_with($6, rtrim(l.path, '/') || '/')
        )
    )
ORDER BY l.created_at DESC, l.id DESC
LIMIT $5;
