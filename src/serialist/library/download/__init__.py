"""Gets whole works and keeps them current. `get.py` is the way in, and docs/discovery.md has the method."""
