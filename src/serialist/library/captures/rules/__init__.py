"""Teaching, suggesting, undoing and sharing a site's rules."""
