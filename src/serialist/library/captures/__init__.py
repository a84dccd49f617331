"""Pages that a reader has seen: recording, importing, and teaching how they form works."""
