"""The one writer of chapters, for downloads, imports, moves and the bookmarklet."""
