"""Work that runs unasked or unattended: downloads, checks, notifications and sync."""
