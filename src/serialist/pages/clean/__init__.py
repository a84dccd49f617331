"""The story's element as a chapter that a book can show."""
