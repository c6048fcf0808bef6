-- Records what a batch did: its audit rows, its copies of commits, and its landings.
-- Parameters: arrays. Of audit rows: $1 kinds, $2 requesters, $3 paths, $4 commit ids, $5 phases.
--   Of copies: $6 ids, $7 scopes, $8 their originals' ids, $9 and scopes.
--   Of landings: $10 kinds, $11 actors, $12 repository ids, $13 paths, $14 refs, $15 old ids,
--   $16 new ids, $17 followers, $18 directories that hold the changes.
-- Locks: the order of landings, in a transaction's last statement; then the new copies' ids.
WITH audited AS (
    INSERT INTO monorepo_audit (kind, requester, path, commit_id, phase, has_landing)
    SELECT *, phase IS NULL
    FROM
        unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[])
            AS noted (kind, requester, path, commit_id, phase)
),

copied AS (
    INSERT INTO monorepo_commit_copy (oid, scope, original_oid, original_scope)
    SELECT * FROM unnest($6::text[], $7::text[], $8::text[], $9::text[])
    ON CONFLICT (oid) DO NOTHING
),

turn AS MATERIALIZED (
    SELECT pg_advisory_xact_lock(hashtextextended('monotrunk landings', 0)) AS taken
    WHERE cardinality($10::text[]) > 0
)

INSERT INTO monorepo_landing (
    kind, actor, repo_id, path, ref, old_oid, new_oid, changed_within, followers, default_oid
)
SELECT
    landed.kind,
    landed.actor,
    landed.repo_id,
    landed.path,
    landed.ref,
    landed.old_oid,
    landed.new_oid,
    landed.changed_within,
    landed.followers::jsonb AS followers,
    CASE
        WHEN landed.old_oid IS NULL AND starts_with(landed.ref, 'refs/heads/')
            THEN (
                SELECT r.oid
                FROM git_repository AS g
                INNER JOIN git_ref AS r ON g.id = r.repo_id AND g.default_branch = r.name
                WHERE
                    g.id = landed.repo_id AND r.name != landed.ref
                    AND r.scope = CASE WHEN landed.repo_id = 0 THEN landed.path ELSE '/' END
            )
    END AS default_oid
FROM turn
CROSS JOIN
    unnest(
        $10, $11::text[], $12::bigint[], $13::text[], $14::text[], $15::text[], $16::text[],
        $17::text[], $18::text[]
    )
    WITH ORDINALITY AS landed (
        kind, actor, repo_id, path, ref, old_oid, new_oid, followers, changed_within, n
    )
ORDER BY landed.n;
