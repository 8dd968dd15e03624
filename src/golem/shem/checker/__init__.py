"""What can be known to be wrong before a run. Where a type is unsure, it is `any`."""
