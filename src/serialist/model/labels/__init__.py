"""The one parser of labels such as "Chapter 12", and of the numbers in them."""
