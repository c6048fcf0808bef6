-- Which of these uids a session has stored, and with what payload.
-- Parameters: $1 capture_id (locked), $2 event uids.
-- Locks: none.
SELECT e.event_uid, e.payload_fingerprint
FROM unnest($2::text[]) AS wanted (event_uid)
CROSS JOIN LATERAL (
    SELECT stored.event_uid, stored.payload_fingerprint
    FROM agent_capture_event AS stored
    WHERE stored.capture_id = $1 AND stored.event_uid = wanted.event_uid
    -- Keeps this one index probe per uid, even when statistics take the session for a small one.
    LIMIT 1
) AS e;
