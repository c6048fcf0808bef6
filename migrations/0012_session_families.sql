-- Sub-agents, last activity, and which sessions have been erased.

-- Of a sub-agent only. It outlives erasure, so that an interrupted one can be finished.
ALTER TABLE agent_capture_session ADD COLUMN parent_name text;

-- When the agent last worked, if the checkpoint's metadata says so.
ALTER TABLE agent_capture_checkpoint ADD COLUMN active_at timestamptz;

-- Null where the content is kept, and where the first release erased it.
ALTER TABLE agent_capture_tombstone ADD COLUMN erased_at timestamptz;

-- The first release stored no relation, but a Claude Code sub-agent's name extends its parent's.
CREATE INDEX agent_capture_session_by_parent ON agent_capture_session (
    (coalesce(parent_name, substring(client_session_id, '^(claude-code:[^:]+):.')))
);

CREATE INDEX agent_capture_session_by_name ON agent_capture_session (client_session_id);

-- The client's names are the agent, a colon, and the agent's own id.
CREATE INDEX agent_capture_session_by_own_id
ON agent_capture_session ((substr(client_session_id, strpos(client_session_id, ':') + 1)));

-- Every write leaves a receipt, so these tell which sessions are in use.
CREATE INDEX agent_capture_ingest_receipt_by_time
ON agent_capture_ingest_receipt (created_at, capture_id);
