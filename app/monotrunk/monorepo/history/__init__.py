"""Reading what the monorepo holds, now and at earlier revisions."""
