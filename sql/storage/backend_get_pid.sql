-- The server process that runs this connection's statements.
-- Parameters: none.
-- Locks: none.
SELECT pg_backend_pid() AS pid;
