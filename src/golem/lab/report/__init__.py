"""Compares runs, from their logs alone."""
