"""Tells the site's adverts from the author's lines."""
