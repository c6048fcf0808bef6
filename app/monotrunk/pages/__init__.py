"""The pages that people read in a browser: shells around the API's own operations."""
