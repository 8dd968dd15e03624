"""The interpreter. `run.Run` runs a checked program; `language` describes what is built in."""
