"""What sites print for readers, as data. In each table a row is one language, in lower case."""
