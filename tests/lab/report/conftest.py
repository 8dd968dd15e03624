import json
from pathlib import Path

import pytest

from golem.cli.report import report as report_command
from tests.support.written_logs import Logs


@pytest.fixture
def logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Logs(Path(".golem/runs"))


@pytest.fixture
def shown(logs, capsys):
    def shown(*paths, **options):
        report_command([Path(path) for path in paths], **options)
        return capsys.readouterr().out

    return shown


@pytest.fixture
def report(shown):
    return lambda *paths, **options: json.loads(shown(*paths, json=True, **options))
