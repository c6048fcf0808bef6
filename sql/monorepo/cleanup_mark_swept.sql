-- Finishes a removal. No row: someone else just did.
-- Parameters: $1 cleanup id.
-- Locks: the ledger entry.
UPDATE monorepo_import_cleanup SET state = 'swept'
WHERE id = $1 AND state = 'detached'
RETURNING id;
