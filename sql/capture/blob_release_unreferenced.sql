-- Of these blobs, gives up each that nothing refers to and enters its object in the ledger. Its
-- row stays as an aborted lease with no trace of the content, as do the session's duplicates.
-- Parameters: $1 capture_id (locked), $2 blob ids (held by blob_lock_referenced).
-- Locks: the session's lease rows.
WITH orphans AS (
    SELECT b.id, b.deployment_id, b.tenant_id, b.digest, b.object_key
    FROM agent_capture_blob AS b
    WHERE
        b.id = any($2::bigint[])
        AND NOT EXISTS (SELECT 1 FROM agent_capture_blob_ref AS r WHERE r.blob_id = b.id)
),

released AS (
    UPDATE agent_capture_blob
    SET
        lease_state = 'aborted', digest = NULL, object_key = NULL, duplicate_of = NULL,
        staged_digest = NULL, size_bytes = NULL
    WHERE id IN (
        SELECT orphans.id FROM orphans
        UNION ALL
        SELECT own.id FROM agent_capture_blob AS own
        WHERE own.capture_id = $1 AND own.digest IS NULL
    )
)

INSERT INTO agent_capture_deletion_ledger (
    deployment_id, tenant_id, capture_id, digest, object_key, intent
)
SELECT deployment_id, tenant_id, $1, digest, object_key, 'erase' FROM orphans;
