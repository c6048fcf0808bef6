"""Loading, overriding and validating the configuration."""
