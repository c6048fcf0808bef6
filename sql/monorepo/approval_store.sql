-- Records an owner's approval of a change list's head, in place of an earlier one.
-- Parameters: $1 change list id, $2 owner, $3 the paths that the token may write,
--   $4 the files that the change list shows.
-- Locks: its row; the caller holds the monorepo's repository_lock.
INSERT INTO monorepo_approval (change_list_id, owner, write_paths, shown_paths)
VALUES ($1, $2, $3, $4)
ON CONFLICT (change_list_id, owner) DO UPDATE
    SET write_paths = excluded.write_paths, shown_paths = excluded.shown_paths
RETURNING created_at;
