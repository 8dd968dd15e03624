"""`golem shem`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from golem.cli import common
from golem.core.errors import BadInput

app = typer.Typer(help="Work with Shem scripts.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", show_default=False)],
    config: common.Config = None,
) -> None:
    """Find the mistakes in scripts, without running them.

    Exits 1 if there are errors, and 2 if a file cannot be read. Warnings alone exit 0.
    """
    from golem.shem.diagnostics import render
    from golem.shem.files import check_file
    from golem.shem.game.vocabulary import vocabulary

    common.load_plugins(config)
    status = 0
    for file in files:
        try:
            found = check_file(file, vocabulary())
        except BadInput as error:
            print(f"golem: {common.printable(str(error))}", file=sys.stderr)
            status = error.exit_code
            continue
        if found:
            print(common.printable(render(found)))
        if all(each.is_warning for each in found):
            print(common.printable(f"{file}: ok"))
        else:
            status = max(status, 1)
    raise typer.Exit(status)
