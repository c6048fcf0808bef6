-- The raw blobs with these digests that some session readable by a token refers to. Knowing a
-- digest is not enough to cite it.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 digests, $4 the token's repo prefixes,
--   $5 its producer_id, or null if it reads every producer's sessions,
--   $6 its id if it reads only the sessions that it created, or null.
-- Locks: the blobs against erasure, in id order.
SELECT b.id, b.digest, b.size_bytes
FROM agent_capture_blob AS b
WHERE
    b.deployment_id = $1 AND b.tenant_id = $2 AND b.digest = any($3::text[])
    AND b.visibility = 'raw'
    AND EXISTS (
        SELECT 1
        FROM agent_capture_blob_ref AS r
        INNER JOIN agent_capture_session AS s ON r.capture_id = s.id
        CROSS JOIN unnest($4::text[]) AS covered (prefix)
        WHERE
            r.blob_id = b.id
            AND starts_with(s.repo_id || '/', covered.prefix)
            AND ($5::text IS NULL OR s.producer_id = $5)
            AND ($6::bigint IS NULL OR s.token_id = $6)
    )
ORDER BY b.id
FOR KEY SHARE OF b;
