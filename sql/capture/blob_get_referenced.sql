-- A raw blob, if this session refers to it.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id (authorized), $4 digest.
-- Locks: none.
SELECT b.object_key, b.size_bytes
FROM agent_capture_blob AS b
WHERE
    b.deployment_id = $1 AND b.tenant_id = $2 AND b.digest = $4 AND b.visibility = 'raw'
    AND EXISTS (
        SELECT 1 FROM agent_capture_blob_ref AS r WHERE r.capture_id = $3 AND r.blob_id = b.id
    );
