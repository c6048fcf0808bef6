-- Has the rest of the transaction planned for its actual words and filters, and not compiled: the
-- planner's guess at the cost is high enough for that, which takes ten times as long as the search.
-- Parameters: none.
-- Locks: none.
SELECT
    set_config('plan_cache_mode', 'force_custom_plan', TRUE) AS plan_cache_mode,
    set_config('jit', 'off', TRUE) AS jit;
