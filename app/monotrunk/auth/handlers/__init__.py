"""Where an HTTP request meets the keyring."""
