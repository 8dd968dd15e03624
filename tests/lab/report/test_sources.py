import json
from pathlib import Path

import pytest

from golem.core import events
from golem.core.errors import BadInput
from tests.support.written_logs import Logs, at, call


def statuses(report):
    return [run["status"] for run in report["runs"]]


def test_by_default_it_reads_every_tasks_run_and_says_what_else_there_was(logs, report):
    logs.write()
    logs.write(task=None)
    Logs(Path(".golem/sweeps/big/runs")).write(seed=2)
    found = report()
    assert [run["seed"] for run in found["runs"]] == [1, 2]
    assert "Left out: 1 log of play with no task." in found["notes"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_results_lead_to_their_logs(logs, report, encoding):
    first, second, _ = (logs.write(seed=seed) for seed in (1, 2, 3))
    names = [str(first), str(first), f"C:\\moved\\{second.name}", "gone.jsonl", "", "a\0b"]
    lines = "".join(json.dumps({"log": name, "status": "failed"}) + "\r\n" for name in names)
    Path(".golem/out.txt").write_bytes(f"golem: a warning\r\n{lines}".encode(encoding))
    found = report(".golem/out.txt", first)
    assert statuses(found) == ["success", "success"]
    notes = " ".join(found["notes"])
    assert all(part in notes for part in ("gone.jsonl", "1 run with no log", "1 line with no"))


def test_a_sweep_is_found_by_its_name(logs, report):
    logs.write()
    Logs(Path(".golem/sweeps/memory/runs")).write(status="failed")
    assert statuses(report("memory")) == statuses(report(".golem/sweeps/memory")) == ["failed"]
    assert statuses(report("Memory")) == ["failed"]
    with pytest.raises(BadInput, match="Did you mean 'memory'"):
        report("memroy")


def test_a_log_cut_anywhere_opens_and_is_no_failure(logs, report):
    logs.write(seed=2)
    path = logs.write(at(1, events.Said("héllo")), call(2, "eat"), status="failed")
    whole = path.read_bytes()
    for length in range(0, len(whole) - 1, 17):
        path.write_bytes(whole[:length])
        found = report()
        assert found["arms"][0]["success_rate"] == 1
        assert any(path.name in note for note in found["notes"])
    path.write_bytes(whole[:-9])
    assert statuses(report(path)) == ["incomplete"]
    path.write_bytes(whole[:-1])
    assert statuses(report(path)) == ["failed"]


@pytest.mark.parametrize(
    "damage",
    [
        b"\x00\xff\xfe",
        b"[" * 100_000,
        b'{"tick":-1,"character":null,"event":{"type":"Said","text":""}}',
        b'{"tick":9,"character":null,"event":{"type":"Said","text":"\xff"}}',
        b'{"tick":9,"character":null,"event":{"type":"ModelAnswered","text":"","cost_usd":1e308}}',
    ],
    ids=range(5),
)
def test_a_damaged_log_is_kept_apart(logs, report, damage):
    path = logs.write(status="failed")
    first, rest = path.read_bytes().split(b"\n", 1)
    path.write_bytes(b"\n".join([first, damage, rest]))
    found = report()
    assert (statuses(found), found["arms"][0]["trials"]) == (["incomplete"], 0)
    assert "1 damaged line, from line 2" in found["notes"][0]


def test_an_editors_changes_and_unknown_events_do_no_harm(logs, report):
    path = logs.write(call(1, "eat"))
    text = path.read_text().replace("ToolFinished", "Novel")
    path.write_bytes(text.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    found = report()
    assert (statuses(found), found["notes"]) == (["success"], [])


def test_foreign_and_newer_files_are_noted(logs, report):
    logs.write()
    logs.write(format=2)
    (logs.folder / "picture.jsonl").write_bytes(bytes(range(256)) * 99)
    (logs.folder / "table.jsonl").write_text('{"a": 1}\n[2]\n')
    newer, *foreign = report()["notes"]
    assert "newer Golem" in newer
    assert ["not a Golem log" in note for note in foreign] == [True, True]


def test_nothing_to_report_is_an_error_that_says_why(logs, report):
    with pytest.raises(BadInput, match="golem eval"):
        report()
    with pytest.raises(BadInput, match="newer Golem"):
        report(logs.write(format=2))
    with pytest.raises(BadInput, match="no file or folder"):
        report("x" * 5000)
