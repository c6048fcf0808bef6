-- Turns a claimed lease into a blob, or into a duplicate of the blob with the same content, and
-- gives the session a reference to it. Returns the blob's id; no row if the claim was lost.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id (locked), $4 lease_id,
--   $5 the claimed lease_generation, $6 digest, $7 object_key.
-- Locks: the lease's row, and the surviving blob against erasure. The caller holds digest_lock.
WITH survivor AS (
    SELECT id
    FROM agent_capture_blob
    WHERE deployment_id = $1 AND tenant_id = $2 AND digest = $6 AND visibility = 'raw'
    FOR KEY SHARE
),

done AS (
    UPDATE agent_capture_blob
    SET
        lease_state = 'committed',
        duplicate_of = (SELECT survivor.id FROM survivor),
        digest = CASE WHEN NOT EXISTS (SELECT 1 FROM survivor) THEN $6 END,
        object_key = CASE WHEN NOT EXISTS (SELECT 1 FROM survivor) THEN $7 END,
        upload_intent = NULL,
        cleanup_intent = 'delete_staging'
    WHERE
        capture_id = $3 AND lease_id = $4 AND lease_state = 'finalizing'
        -- A later claim is the owner's retry, for the same bytes, so whichever finishes first may
        -- commit. Demanding equality would let retries starve each other.
        AND lease_generation >= $5
    RETURNING coalesce(duplicate_of, id) AS blob_id
),

referenced AS (
    INSERT INTO agent_capture_blob_ref (blob_id, capture_id, owner_session_id)
    SELECT blob_id, $3, $3 FROM done
    ON CONFLICT ON CONSTRAINT agent_capture_blob_ref_once_per_session DO NOTHING
)

SELECT blob_id FROM done;
