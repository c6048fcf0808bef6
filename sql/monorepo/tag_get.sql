-- One tag.
-- Parameters: $1 repository id, $2 scope, $3 name.
-- Locks: none.
SELECT name, tag_id, object_id, object_type, tagger, message, created_at
FROM monorepo_tag
WHERE repo_id = $1 AND scope = $2 AND name = $3;
