-- A page of the committed capture blobs of every deployment and tenant, since a check or a backup
-- is of the whole installation.
-- Parameters: $1 id to start after.
-- Locks: none.
SELECT id, object_key, digest, size_bytes
FROM agent_capture_blob
WHERE id > $1 AND digest IS NOT NULL
ORDER BY id
LIMIT 1000;
