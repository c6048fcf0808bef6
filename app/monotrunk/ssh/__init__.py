"""Git over SSH: another way in to the operations that HTTP serves."""
