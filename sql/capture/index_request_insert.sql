-- Sends a session that is not finished to the back of the queue.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id, $4 whether it is of the backlog.
-- Locks: none.
INSERT INTO agent_capture_index_request (deployment_id, tenant_id, capture_id, is_backlog, due_at)
VALUES ($1, $2, $3, $4, clock_timestamp());
