"""The scenes that prove the script library. `python -m scripts.script_tasks` writes the files."""
