"""One module for each group of pages. They gather the data, and templates show it."""
