"""One Serialist for several households: accounts, budgets, and jobs that many workers share."""
