-- Live repositories with entries still stored in rows: how many, how large, and where the log ends.
-- Parameters: none.
-- Locks: none.
SELECT
    entry.repo_id,
    count(*) AS entries,
    sum(entry.size_bytes) AS size_bytes,
    max(entry.hi) AS head_seq
FROM git_log_entry AS entry
INNER JOIN git_repository AS repository ON entry.repo_id = repository.id
WHERE entry.object_key IS NULL AND NOT repository.is_removed
GROUP BY entry.repo_id;
