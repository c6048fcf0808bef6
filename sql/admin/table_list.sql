-- monotrunk's tables, with their columns and the other tables that each refers to.
-- Parameters: none.
-- Locks: none.
SELECT
    c.relname::text AS table_name,
    array(
        SELECT a.attname::text
        FROM pg_attribute AS a
        WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
        ORDER BY a.attnum
    ) AS column_names,
    array(
        SELECT parent.relname::text
        FROM pg_constraint AS k
        INNER JOIN pg_class AS parent ON k.confrelid = parent.oid
        WHERE k.conrelid = c.oid AND k.contype = 'f' AND parent.oid != c.oid
    ) AS refers_to
FROM pg_class AS c
INNER JOIN pg_namespace AS n ON c.relnamespace = n.oid
WHERE
    n.nspname = current_schema() AND c.relkind = 'r'
    AND c.relname ~ '^(storage|git|auth|monorepo|agent_capture|provenance)_'
ORDER BY c.relname;
