"""Taking a picture of what a character sees."""
