-- Notes how far a session has been indexed.
-- Parameters: $1 capture_id (its index is locked), $2 agent, $3 family, $4 title, $5 first_turn,
--   $6 progress.
-- Locks: its row.
INSERT INTO agent_capture_index (capture_id, agent, family, title, first_turn, progress)
VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (capture_id) DO UPDATE
    SET
        agent = excluded.agent,
        family = excluded.family,
        title = excluded.title,
        first_turn = excluded.first_turn,
        progress = excluded.progress;
