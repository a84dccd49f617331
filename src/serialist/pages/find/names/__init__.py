"""What a page calls itself, its work and its author, and which picture is the cover."""
