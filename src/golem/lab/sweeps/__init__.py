"""The parts of a sweep: its grid, its record, its ceiling and its workers."""
