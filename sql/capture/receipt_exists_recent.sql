-- Whether any of these sessions was written to within some time.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture ids, $4 that time.
-- Locks: none.
SELECT EXISTS (
    SELECT 1
    FROM agent_capture_ingest_receipt
    WHERE
        deployment_id = $1 AND tenant_id = $2 AND capture_id = any($3::bigint[])
        AND created_at >= now() - $4::interval
);
