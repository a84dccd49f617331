"""Opens the fetcher, and keeps what a library's processes share about each site."""
