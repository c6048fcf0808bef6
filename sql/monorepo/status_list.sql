-- Each owner's status for each context of a commit, newest first.
-- Parameters: $1 path, $2 commit id.
-- Locks: none.
SELECT context, state, owner, url, description, posted_at
FROM monorepo_status
WHERE commit_id = $2 AND path = $1
ORDER BY posted_at DESC, id DESC;
