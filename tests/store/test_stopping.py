"""However a server or a job is asked to stop, it leaves one whole file."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import psutil
import pytest

from intentry import Project
from intentry.store.jobs import JobState
from tests.calls import CALLS, command, labelled, project_with

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

LONG_LOG = "".join(f"a question on item x{n}y\n" for n in range(300_000))


@pytest.fixture
def path(tmp_path):
    (tmp_path / "work").mkdir()
    with project_with(path := tmp_path / "work" / "calls.intentry") as project:
        project.intents.create("pay")
    return path


@contextmanager
def started(*arguments, ignoring=()):
    def set_signals():
        for stop in (signal.SIGINT, signal.SIGHUP):  # whatever the tests' own runner has passed on
            signal.signal(stop, signal.SIG_IGN if stop in ignoring else signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command(*arguments), preexec_fn=set_signals, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(path, **options):
    with started("open", path, "--port", 0, "--no-browser", **options) as server:
        url = re.search(r"http://\S+", server.stdout.readline())[0]
        with httpx.Client(base_url=f"{url}/api/", timeout=60) as client:
            client.post("labels/answer", json={"family": 6, "intents": [1]}).raise_for_status()
            yield server, client


def assert_left_whole(path):
    assert list(path.parent.iterdir()) == [path]
    with Project(path) as project:
        assert labelled(project) == {6: "pay"} and project.stats().utterances == len(CALLS)


@pytest.mark.parametrize("stop", ["SIGINT", "SIGHUP"])
def test_a_stopped_workbench_leaves_one_whole_file(path, stop):
    with serving(path) as (server, _):
        server.send_signal(signal.Signals[stop])
        assert "Traceback" not in server.communicate()[1] and server.returncode == 0
    assert_left_whole(path)


def test_a_workbench_outlives_its_terminal_under_nohup_and_takes_its_jobs_along_when_killed(path):
    with serving(path, ignoring=[signal.SIGHUP]) as (server, client):
        server.send_signal(signal.SIGHUP)
        upload = client.post("uploads", params={"name": "more.txt"}, content=LONG_LOG).json()["id"]
        client.post("import", json={"uploads": [upload], "options": {}}).raise_for_status()
        while not (job := client.get("jobs").json()[0])["step"]:
            assert job["state"] == "running"
            time.sleep(0.1)
        children = psutil.Process(server.pid).children()
        server.terminate()
        assert "Traceback" not in server.communicate()[1] and server.returncode == 0
        assert children and not any(child.is_running() for child in children)
    assert_left_whole(path)
    with Project(path) as project:
        assert project.jobs.recent()[0].state == JobState.CANCELLED


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_a_stopped_command_tidies_up(path, tmp_path, stop):
    (log := tmp_path / "more.txt").write_text(LONG_LOG)
    with started("import", path, log) as importing:
        while not path.with_name(f"{path.name}-wal").exists():
            assert importing.poll() is None
            time.sleep(0.05)
        time.sleep(0.2)
        importing.send_signal(signal.Signals[stop])
        assert importing.communicate() == ("", "") and importing.returncode == 128 + signal.Signals[stop]
    assert list(path.parent.iterdir()) == [path]


def test_a_signal_that_arrives_in_a_finaliser_still_stops_the_process():
    script = """
import signal, time
from intentry.core.signals import exit_on_stop
class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
exit_on_stop()
Doomed()
time.sleep(30)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (128 + signal.SIGTERM, "")
