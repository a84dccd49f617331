"""How what a site shows now relates to what the library has: the same work, chapter and text, in what order."""
