"""ImportRepos: ordinary repositories, mounted under the import dir."""
