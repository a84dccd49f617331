"""What a reader would do in a browser to see all of a page: open a tab, press "load more", scroll, turn the page."""
