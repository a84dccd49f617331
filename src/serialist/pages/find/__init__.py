"""One file for each question about a page: candidates, their named features, and the choice."""
