"""The monorepo: directories as Git repositories, and the HTTP API that edits them."""
