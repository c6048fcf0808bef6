-- Each directory that landings have changed since an id, with the newest of them. Then, without a
-- directory, the landings that followers stand at, since a failover may have undone those.
-- Parameters: $1 the id to start after, $2 the followers' ids.
-- Locks: none.
WITH newest AS (
    SELECT max(n.id) AS id
    FROM monorepo_landing AS n
    WHERE n.id > $1 AND n.id <= (SELECT max(m.id) FROM monorepo_landing AS m)
    GROUP BY coalesce(n.changed_within, n.path)
)

SELECT coalesce(l.changed_within, l.path) AS extent, l.id, l.created_at
FROM monorepo_landing AS l
WHERE l.id = any(array(SELECT newest.id FROM newest))
UNION ALL
SELECT NULL AS extent, id, created_at FROM monorepo_landing WHERE id = any($2::bigint[]);
