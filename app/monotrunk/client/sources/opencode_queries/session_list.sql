-- Every session, oldest first.
SELECT id, parent_id, directory, version, time_created FROM session ORDER BY 5, 1;
