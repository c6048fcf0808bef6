-- Makes sequences go on from where a backup found them.
-- Parameters: $1 sequence names, $2 their last values.
-- Locks: none.
SELECT setval(quote_ident(s.sequence_name), s.last_used)
FROM unnest($1::text[], $2::bigint[]) AS s (sequence_name, last_used);
