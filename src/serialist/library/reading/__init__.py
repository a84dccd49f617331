"""What a reader sees and leaves: the shelf, places, notes and search."""
