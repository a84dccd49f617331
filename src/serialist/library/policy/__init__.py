"""A shared server's configuration, published policy and budgets, and the fetcher that charges them."""
