"""`golem shem`."""

import typer

app = typer.Typer(help="Work with Shem scripts.", no_args_is_help=True, rich_markup_mode=None)
