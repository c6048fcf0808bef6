-- Whether more of a session's file operations carry a digest than are allowed.
-- Parameters: $1 capture_id (locked), $2 the allowance.
-- Locks: none.
SELECT EXISTS (
    SELECT 1
    FROM agent_capture_file_op
    WHERE capture_id = $1 AND digest IS NOT NULL
    -- Stops counting at the first one too many, whichever it is.
    OFFSET $2
);
