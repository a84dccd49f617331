"""The shared server's job runner, on procrastinate."""
