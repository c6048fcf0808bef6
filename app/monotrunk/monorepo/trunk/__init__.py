"""The root tree, the directories' tips, and the one writer that changes them."""
