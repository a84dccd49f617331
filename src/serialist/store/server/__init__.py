"""The SQL of a shared server."""
