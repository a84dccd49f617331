"""Which pages are the book, in what order, and how sure that is. `search.py` has the theory."""
