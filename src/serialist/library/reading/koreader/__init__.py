"""KOReader's progress sync, tied to the reader's places in the library."""
