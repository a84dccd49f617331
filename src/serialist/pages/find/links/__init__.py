"""Where a page's links lead: the next chapter, the previous one, the contents, or more of the same chapter."""
