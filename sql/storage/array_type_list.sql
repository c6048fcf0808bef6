-- Makes the driver look up the array types that queries take and return.
-- Parameters: none.
-- Locks: none.
SELECT
    NULL::bigint[] AS bigints,
    NULL::boolean[] AS booleans,
    NULL::bytea[] AS byteas,
    NULL::integer[] AS integers,
    NULL::json[] AS jsons,
    NULL::jsonb[] AS jsonbs,
    NULL::timestamptz[] AS times,
    NULL::uuid[] AS uuids;
