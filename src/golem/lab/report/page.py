"""The report as one HTML file that loads nothing and runs nothing."""

import base64
import hashlib
from importlib import resources

import jinja2
from markupsafe import Markup

from golem.lab.report import plots, tables, wording
from golem.lab.report.findings import Findings

COLOURS = 8
DASHES = 4
"""As many as page.css has."""
MAX_RUNS_LISTED = 2_000
"""Of each task."""


def as_html(findings: Findings) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = resources.files(__package__).joinpath("templates/page.css").read_text("utf-8")
    return environment.get_template("page.html").render(
        findings=findings,
        style=Markup(style),
        style_hash=Markup(base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()),
        look={
            arm: f"c{number % COLOURS} d{(number + number // COLOURS) % DASHES}"
            for number, arm in enumerate(findings.arms)
        },
        max_runs=MAX_RUNS_LISTED,
        plots=plots,
        tables=tables,
        wording=wording,
    )


def _as_text(value: object) -> object:
    """Every value in the template passes through here, and is then escaped."""
    is_foreign = isinstance(value, str) and not isinstance(value, Markup)
    return wording.plain(str(value)) if is_foreign else value
