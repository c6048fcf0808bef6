"""Raw content, named by its digest."""
