-- Shows that the database answers.
-- Parameters: none
-- Locks: none
SELECT 1 AS alive;
