"""Running a log again: to check it, to step through it, or to let another mind go on."""
