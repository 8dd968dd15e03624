"""Shem in the game: `vocabulary` says what a script can name, and `runner` runs one on a body."""
