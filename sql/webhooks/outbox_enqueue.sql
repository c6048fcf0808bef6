-- Queues webhooks for every subscribed target, in the transaction that they announce.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 target ids, $4 event_type, then one array for
--   each of: $5 event_id, $6 body.
-- Locks: none.
INSERT INTO agent_capture_webhook_outbox (
    deployment_id, tenant_id, target_id, event_type, event_id, body
)
SELECT $1, $2, t.id, $4, w.event_id, w.body::json
FROM unnest($5::uuid[], $6::text[]) WITH ORDINALITY AS w (event_id, body, place)
CROSS JOIN unnest($3::text[]) AS t (id)
ORDER BY w.place;
