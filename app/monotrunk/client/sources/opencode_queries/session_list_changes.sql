-- For each session, figures that change whenever its rows do.
SELECT session_id, max(time_updated), count(*), total(time_updated)
FROM (
    SELECT session_id, time_updated FROM message
    UNION ALL SELECT session_id, time_updated FROM part
)
WHERE typeof(time_updated) = 'integer' GROUP BY session_id;
