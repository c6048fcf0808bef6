-- The landings near some places, newest first, among a stretch of ids.
-- Parameters: $1 the id to start below, $2 the lowest id, $3 the places and the directories above
--   them, $4 the places with a final slash, $5 row limit.
-- Locks: none.
SELECT
    l.id, l.created_at, l.kind, l.actor, l.repo_id, l.path, l.ref, l.old_oid, l.new_oid,
    l.followers, l.default_oid, coalesce(l.changed_within, l.path) AS extent,
    (
        SELECT r.default_branch FROM git_repository AS r
        WHERE r.id = l.repo_id AND NOT r.is_removed
    ) AS default_branch
FROM monorepo_landing AS l
WHERE
    l.id < $1 AND l.id >= $2
    AND (
        coalesce(l.changed_within, l.path) = any($3::text[])
        OR EXISTS (
            SELECT 1 FROM unnest($4::text[]) AS place (prefix)
            WHERE starts_with(coalesce(l.changed_within, l.path), place.prefix)
        )
    )
ORDER BY l.id DESC
LIMIT $5;
