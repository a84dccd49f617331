"""The pages for browsers, one file for each part of the app."""
