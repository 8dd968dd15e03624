"""From text to a tree: `tree` has the nodes, `parser` has `parse`."""
