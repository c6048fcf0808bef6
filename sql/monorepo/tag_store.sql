-- Adds tag records, or replaces those that a push forced.
-- Parameters: $1 repository id, $2 scope, then arrays of $3 names, $4 tag ids, $5 object ids,
--   $6 object types, $7 taggers, $8 messages, $9 creation times.
-- Locks: those records; the caller holds that repository's repository_lock.
INSERT INTO monorepo_tag (
    repo_id, scope, name, tag_id, object_id, object_type, tagger, message, created_at
)
SELECT $1::bigint AS repo_id, $2::text AS scope, tag.*
FROM
    unnest(
        $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::timestamptz[]
    ) AS tag
ON CONFLICT (repo_id, scope, name) DO UPDATE SET
    tag_id = excluded.tag_id,
    object_id = excluded.object_id,
    object_type = excluded.object_type,
    tagger = excluded.tagger,
    message = excluded.message,
    created_at = excluded.created_at;
