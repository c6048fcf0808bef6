-- Where a repository's log ends, and the branch that its HEAD names.
-- Parameters: $1 repository id.
-- Locks: none.
SELECT head_seq, head_stamp, default_branch
FROM git_repository
WHERE id = $1;
