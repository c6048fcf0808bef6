"""From the contract to routes, validation and errors. Knows no feature."""
