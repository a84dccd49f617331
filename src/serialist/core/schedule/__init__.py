"""When to look at a work again, from its own rhythm."""
