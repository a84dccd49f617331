"""KOReader's progress sync, tied to the library's own positions."""
