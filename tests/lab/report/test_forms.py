import base64
import csv
import hashlib
import io
import re
import unicodedata
from html.parser import HTMLParser
from pathlib import Path

import pytest
from rich.cells import cell_len
from typer.testing import CliRunner

from golem.cli.app import app
from golem.core import events
from golem.core.errors import BadInput
from golem.lab.report.export import TABLES
from tests.support.written_logs import at

HOSTILE = '=1+1;@A1,"</title></svg><script>x</script>\x00\x1b[2J\x9b\u202e\r\n{{ 7*7 }}[bold]'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source, self.tags, self.text = path.read_text("utf-8"), [], ""
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, tag, style=None):
        return [own for name, own in self.tags if name == tag and style in (None, own.get("class"))]


def write_with_every_name(logs, name):
    for mind, status in ((name, "success"), ("instinct", "success"), (name + "2", "error")):
        logs.write(
            at(1, events.ModelAnswered(name), events.Milestone(name), events.Said(name)),
            at(2, events.Perished(name, (0, 0, 0)), events.Scored(name, 1)),
            at(2, events.Scored("failed", 0), by=name),
            mind=mind,
            task=name,
            reason=name,
            status=status,
            conditions={name: name},
        )
    logs.write(task="other")


def can_act(text):
    return any(unicodedata.category(c) in ("Cc", "Cf") for c in text.replace("\n", ""))


@pytest.mark.parametrize("table", [None, *TABLES])
@pytest.mark.parametrize("name", [HOSTILE, "木" * 200, "x" * 5000], ids=range(3))
def test_the_terminal_gets_80_columns_of_text(logs, shown, name, table):
    write_with_every_name(logs, name)
    text = shown(table=table)
    assert max(map(cell_len, text.splitlines())) <= 80
    assert not can_act(text)
    assert "model)" in text


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("name", [HOSTILE, "\t-2", " +3", "@x", "\uff1d1"], ids=range(5))
def test_no_cell_is_a_formula(logs, shown, name, table):
    write_with_every_name(logs, name)
    headings, text = shown(csv=Path("-"), table=table).split("\n", 1)
    rows = list(csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC))
    assert {len(row) for row in rows} == {len(headings.split(","))}
    cells = [cell for row in rows for cell in row if isinstance(cell, str)]
    assert any(cell.startswith("'") for cell in cells)
    assert not any(re.match(r"\s*[-=+@\uff1d]", cell) or can_act(cell) for cell in cells)


@pytest.mark.parametrize("flags", [["--csv"], ["--csv", "--table", "arms"]])
def test_csv_without_a_file_is_printed(logs, shown, flags):
    logs.series("sf")
    ran = CliRunner().invoke(app, ["report", *flags])
    assert ran.exit_code == 0
    assert ran.stdout.splitlines() == shown(csv=Path("-")).splitlines()


def test_negative_numbers_stay_numbers_and_empty_tables_keep_their_headings(logs, shown):
    logs.series("s", mind="instinct")
    logs.series("f")
    shown(csv=Path("out.txt"), table="differences")
    assert ",-1.0," in Path("out.txt").read_text()
    assert shown(csv=Path("-"), table="deaths") == "task,arm,cause,deaths,runs\n"


def test_json_keeps_text_exactly(logs, shown, report):
    write_with_every_name(logs, HOSTILE)
    assert report(table="runs")["runs"][0]["last_words"] == HOSTILE
    assert "arms" not in report(table="runs")
    assert not can_act(shown(json=True))


def test_the_page_loads_nothing_and_names_stay_text(logs, shown):
    write_with_every_name(logs, HOSTILE)
    shown(html=Path("page.html"))
    page = Page(Path("page.html"))
    assert not page.all("script") and "<script" not in page.source
    assert "<script>x</script>\\x00\\x1b[2J\\x9b\\u202e {{ 7*7 }}" in page.text
    assert not can_act(page.source)
    assert not any({"src", "style"} & own.keys() for _, own in page.tags)
    assert all(own.get("href", "#").startswith("#") for _, own in page.tags)
    style = re.search("<style>(.*)</style>", page.source, re.DOTALL)[1]
    allowed = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{allowed}'" in page.source


def test_the_plots_show_the_figures(logs, shown):
    logs.series("ssssssssff", mind="instinct", seconds=0)
    logs.series("ffffffffff")
    shown(html=Path("page.html"))
    page = Page(Path("page.html"))
    assert [dot["cx"] for dot in page.all("circle")] == ["80.0%", "0.0%", "10.0%"]
    span = page.all("line", "span")[0]
    assert (span["x1"], span["x2"]) == ("49.02%", "94.33%")
    curve = page.all("path", "curve c0 d0")[0]["d"]
    assert curve.startswith("M0 100H10.0V90.0")
    assert curve.endswith("H80.0V20.0H100")


def test_no_log_is_written_over(logs, shown):
    first, second = logs.write(), logs.write(seed=2)
    before = first.read_bytes()
    with pytest.raises(BadInput, match="named like a log"):
        shown(second, html=first)
    assert first.read_bytes() == before


@pytest.mark.parametrize(
    ("paths", "options", "words"),
    [
        ((), {"csv": Path("-"), "json": True}, "both print"),
        ((), {"csv": Path("--json")}, "name is missing"),
        ((), {"csv": Path("memory.toml")}, "an experiment"),
        ((), {"csv": Path("a.csv"), "html": Path("a.csv")}, "its own file"),
        ((), {"table": "run"}, "Did you mean 'runs'"),
        ((), {"html": Path()}, "not a file"),
        ((), {"html": Path(".golem/runs/0001.jsonl/page.html")}, "Cannot write"),
    ],
)
def test_bad_flags_are_explained(logs, shown, paths, options, words):
    logs.write()
    with pytest.raises(BadInput, match=words):
        shown(*paths, **options)
