"""What a site's sibling pages share."""
