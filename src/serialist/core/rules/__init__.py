"""Site rules: from titles and addresses alone to works and ordered chapters."""
