-- One part's JSON.
SELECT CAST(data AS TEXT) FROM part WHERE id = ?;
