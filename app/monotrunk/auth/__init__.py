"""Who is calling: one principal for every feature and every way in."""
