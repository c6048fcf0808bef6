-- One message's JSON.
SELECT CAST(data AS TEXT) FROM message WHERE id = ?;
