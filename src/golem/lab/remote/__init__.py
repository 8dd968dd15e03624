"""Tasks on a real server: set up, judged and cleared away over RCON."""
