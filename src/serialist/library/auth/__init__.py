"""Who may use the reading app: its password, browser sessions and app passwords."""
