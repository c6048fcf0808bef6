-- Records a batch's landed writes.
-- Parameters: arrays of $1 kinds, $2 requesters, $3 paths, $4 commit ids, $5 phases.
-- Locks: none.
INSERT INTO monorepo_audit (kind, requester, path, commit_id, phase)
SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[]);
