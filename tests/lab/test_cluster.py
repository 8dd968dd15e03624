import concurrent.futures
import os
import pickle
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from golem.core.errors import BadInput, GolemError
from golem.core.settings import Settings
from golem.lab.run import Run
from golem.lab.sweeps import cluster
from golem.lab.sweeps.grid import save_hash
from golem.lab.sweeps.record import Record
from golem.lab.task import load_task
from tests.support.evaluating import STROLL, column, evaluate, logs_in, until, write

distributed = pytest.importorskip("distributed")
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, no_provider_settings):
    monkeypatch.chdir(tmp_path)
    write(Path("golem.toml"), "view_distance = 2")
    write(Path("stroll.toml"), STROLL)


@pytest.fixture
def address():
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, scheduler_kwargs=quiet, **LOOPBACK) as empty:
        yield empty.scheduler_address


@pytest.fixture
def start_worker(address, tmp_path):
    """Each has a working folder and a cache of its own, as on another machine."""
    started = []

    def start_worker():
        home = tmp_path / f"worker-{len(started)}"
        home.mkdir()
        command = [sys.executable, "-m", "dask", "worker", address, "--host", "127.0.0.1"]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--local-directory", "."]
        command += ["--dashboard-address", "127.0.0.1:0"]
        variables = {**os.environ, "GOLEM_CACHE_DIR": str(home)}
        started.append(subprocess.Popen(command, cwd=home, env=variables))
        return started[-1], home

    yield start_worker
    for process in started:
        process.kill()
        process.wait()


def test_two_workers_give_the_local_digests_though_one_is_killed(
    address, start_worker, monkeypatch
):
    (victim, home), _ = start_worker(), start_worker()
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=240)
    arguments = ("stroll.toml", "--seeds", "1-8")
    with concurrent.futures.ThreadPoolExecutor() as threads:
        sweep = threads.submit(evaluate, *arguments, "--cluster", address)
        until(lambda: sweep.done() or list(home.glob("attempts/*/runs/*.jsonl")))
        victim.kill()
        remote, _ = sweep.result()
    [folder] = Path(".golem/sweeps").iterdir()
    assert logs_in(folder) == sorted(column(remote, "log"))
    assert len(Record(Path(".golem"), folder.name).began) == 8 + 1
    assert column(remote, "status") == ["success"] * 8
    assert column(remote, "digest") == column(evaluate(*arguments, "--jobs", "1")[0], "digest")

    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-mock-0123456789abcdef")
    with pytest.raises(BadInput, match=r"On the worker .* needs a key"):
        evaluate(*arguments, "--cluster", address, "--mind", "anthropic:claude-sonnet-4-6")
    monkeypatch.setattr(cluster, "__version__", "0.0.1")
    with pytest.raises(GolemError, match=r"this is Golem 0\.0\.1"):
        evaluate(*arguments, "--cluster", address)


def test_a_cluster_without_workers(address, monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKERS_LIMIT_SECONDS", 0)
    with pytest.raises(GolemError, match="dask worker"):
        evaluate("stroll.toml", "--cluster", address)


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_LIMIT_SECONDS", 0.2)
    with socket.socket() as closed, pytest.raises(GolemError, match="Cannot reach"):
        closed.bind(("127.0.0.1", 0))
        evaluate("stroll.toml", "--cluster", f"127.0.0.1:{closed.getsockname()[1]}")


def test_without_dask(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BadInput, match=r"pip install .*\[cluster\]"):
        evaluate("stroll.toml", "--cluster", "127.0.0.1:1")


def test_a_token_in_the_settings_stays_here():
    token = "0123456789abcdef0123456789abcdef"
    settings = Settings.model_validate({"control": {"token": token}}).of("Clay")
    assert token.encode() in pickle.dumps(settings)
    sent = cluster._without_secrets(settings)
    assert token.encode() not in sent
    assert pickle.loads(sent).name == "Clay"


def test_a_worker_must_have_the_same_save(shared_data):
    task, save = load_task(Path("stroll.toml")), shared_data / "saves/small-forest"
    with pytest.raises(BadInput, match="is missing"):
        cluster._check([Run(task, save=Path("absent"))], save_hash(save))
    with pytest.raises(BadInput, match="differs"):
        cluster._check([Run(task, save=save.with_name("river-forest"))], save_hash(save))
