import codecs

import pytest
from typer.testing import CliRunner

from golem.cli.app import app
from golem.shem.scripts import LIBRARY_FOLDER

GOOD = '/// Grüße.\nscript main() {\n  say "Grüße"\n}\n'
BAD = '/// Dig.\nscript main() {\n  mine_all("col_ore")\n}\n'


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*names, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return CliRunner().invoke(app, ["shem", "check", *map(str, names)])

    return run


def test_an_error_exits_1_with_its_place_line_caret_and_suggestion(check):
    result = check("bad.shem", "good.shem", files={"bad.shem": BAD, "good.shem": GOOD})
    *error, suggestion, verdict = result.stdout.splitlines()
    assert error == [
        "bad.shem:3:12: Unknown block 'col_ore'.",
        '    mine_all("col_ore")',
        "             ^",
    ]
    assert "'coal_ore'" in suggestion
    assert (verdict, result.exit_code) == ("good.shem: ok", 1)


def test_warnings_alone_exit_0(check):
    result = check("a.shem", files={"a.shem": "script main() {}"})
    assert result.stdout.startswith("a.shem:1:8: warning: ")
    assert result.exit_code == 0


def test_a_missing_file_exits_2_and_the_rest_are_checked(check):
    result = check("gone.shem", "bad.shem", files={"bad.shem": BAD})
    assert "Cannot read gone.shem" in result.stderr
    assert "bad.shem:3:12" in result.stdout
    assert result.exit_code == 2


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + (GOOD + "@").encode(),
        (GOOD + "@").replace("\n", "\r\n").encode("utf-16"),
        (GOOD + "@").replace("\n", "\r").encode("cp1252"),
    ],
    ids=["bom", "utf-16", "cp1252"],
)
def test_files_as_editors_save_them(check, saved):
    assert check("a.shem", files={"a.shem": saved}).stdout.startswith("a.shem:5:1: Unexpected '@'")


def test_use_finds_files_beside_it_and_in_the_library(check):
    files = {"a.shem": 'use "lib/wood" use "b"\n' + GOOD, "b.shem": BAD}
    assert check("a.shem", files=files).stdout.startswith("b.shem:3:12: Unknown block")
    assert check("a.shem", files={"b.shem": GOOD}).exit_code == 0


def test_a_missing_use_of_a_neighbour_is_named(check):
    files = {"a.shem": "script main() { helper() }", "b.shem": "script helper() {}"}
    assert 'Add: use "b"' in check("a.shem", files=files).stdout


def test_a_reflex_is_at_home_only_in_its_folder(check):
    reflex = '/// Hop.\nreflex hop on stuck { jump() }\nuse "b"'
    files = {"shem/reflexes/a.shem": reflex, "shem/a.shem": reflex, "shem/b.shem": GOOD}
    assert check("shem/reflexes/a.shem", files=files).exit_code == 0
    assert check("shem/a.shem").exit_code == 1


def test_a_file_of_the_library_is_checked_in_its_place(check):
    assert check(LIBRARY_FOLDER / "wood.shem").exit_code == 0
