"""What passes between those who ask for pages and those who fetch them."""
