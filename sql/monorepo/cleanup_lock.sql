-- Makes the sweepers of one removal take turns.
-- Parameters: $1 cleanup id.
-- Locks: the ledger entry.
SELECT id FROM monorepo_import_cleanup
WHERE id = $1
FOR UPDATE;
