-- One bounded step of sweeping a removed repository's log.
-- Parameters: $1 repository id, $2 how many entries at most.
-- Locks: those entries.
DELETE FROM git_log_entry
WHERE
    repo_id = $1 AND hi IN (
        SELECT doomed.hi FROM git_log_entry AS doomed
        WHERE doomed.repo_id = $1
        ORDER BY doomed.hi
        LIMIT $2
    )
RETURNING object_key;
