"""One Serialist for several households: its accounts, and the jobs that its workers share."""
