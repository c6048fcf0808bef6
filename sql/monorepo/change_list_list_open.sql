-- At start-up: the open change lists, which the trunk form could never merge.
-- Parameters: none.
-- Locks: none.
SELECT link FROM monorepo_change_list
WHERE status = 'Open'
ORDER BY id;
