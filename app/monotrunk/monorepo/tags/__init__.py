"""Tags of directories and of ImportRepos."""
