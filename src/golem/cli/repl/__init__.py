"""The parts of `golem shell`."""
