-- Removes the rows that migrations put in a new database, so that a restore can bring its own.
-- Parameters: none.
-- Locks: every table of monotrunk, exclusively. The caller has just created them.
DO $$
BEGIN
    EXECUTE (
        SELECT 'TRUNCATE ' || string_agg(quote_ident(tablename), ', ')
        FROM pg_tables
        WHERE
            schemaname = current_schema() AND tablename != 'storage_migration'
            AND tablename ~ '^(storage|git|auth|monorepo|agent_capture|provenance)_'
    );
END
$$;
