"""Which of a page's links are a list of chapters, and how far the list goes."""
