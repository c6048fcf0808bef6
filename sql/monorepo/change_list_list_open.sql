-- At start-up: the open change lists, which an unprotected trunk could never merge.
-- Parameters: none.
-- Locks: none.
SELECT link FROM monorepo_change_list
WHERE status = 'Open'
ORDER BY id;
