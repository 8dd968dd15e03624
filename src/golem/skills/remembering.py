"""Writing things down, and looking them up."""
