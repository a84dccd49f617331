"""Which of a page's pictures are a comic."""
