-- Puts a session's writes in order. It is a statement of its own so that the next one sees
-- what the previous holder committed. It must come first in its transaction, which is begun again
-- after each short turn of waiting.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id.
-- Locks: the session's row. It is taken before any digest, lease or blob.
WITH held AS (
    SELECT
        id,
        repo_id,
        producer_id,
        token_id,
        session_kind,
        completeness,
        partial_reason,
        -- Evaluated before the row is locked, so it bounds this wait.
        set_config('lock_timeout', '3s', TRUE) AS turn
    FROM agent_capture_session
    WHERE deployment_id = $1 AND tenant_id = $2 AND id = $3
    FOR NO KEY UPDATE
)

SELECT
    id,
    repo_id,
    producer_id,
    token_id,
    session_kind,
    completeness,
    partial_reason,
    set_config('lock_timeout', '20s', TRUE) AS lock_timeout
FROM held;
