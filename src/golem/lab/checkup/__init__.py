"""Trying every action in a world, as `golem test-actions` does."""
