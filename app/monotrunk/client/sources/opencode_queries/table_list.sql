-- The tables, which tell whether the database is OpenCode's.
SELECT name FROM sqlite_master WHERE type = 'table';
