"""The reading app, its feeds and its API. Handlers call the library and draw what it returns."""
