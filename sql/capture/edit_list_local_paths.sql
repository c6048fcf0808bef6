-- The files that a session edited, each with the paths of the file operations of one such edit.
-- Parameters: $1 capture_id (authorized).
-- Locks: none.
SELECT
    edited.local_path,
    array(
        SELECT o.path
        FROM agent_capture_file_op AS o
        WHERE o.capture_id = $1 AND o.source_event_uid = edited.event_uid
    ) AS operation_paths
FROM (
    SELECT e.local_path, min(e.event_uid) AS event_uid
    FROM agent_capture_edit AS e
    WHERE e.capture_id = $1
    GROUP BY e.local_path
) AS edited
ORDER BY edited.local_path;
