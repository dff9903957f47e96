import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from intentry.cli.app import app

LOG = ["pay my bill", "pay the bill now", "[bold]can I pay my bill", "book a flight", "book me a flight", "hi", "hi"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments):
        result = CliRunner().invoke(app, [command, "p.db", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result

    (tmp_path / "log.txt").write_text("\n".join(LOG))
    run("import", "log.txt", "--language", "en")
    return run


def test_discover_points_to_the_turns_to_ignore_and_then_prints_the_requests(run):
    assert "intentry ignore p.db" in run("discover").stderr
    assert "greeting" in run("ignore").stdout
    assert "Marked 2 utterances as ignored" in run("ignore", "--accept").stdout
    result = run("discover", "--clusters", 2)
    assert [line.split()[1:4] for line in result.stdout.splitlines()[-2:]] == [
        ["pay-bill", "3", "60.0%"],
        ["book-flight", "2", "40.0%"],
    ]
    assert "intentry open p.db" in result.stderr


def test_clusters_are_recut_merged_split_and_read(run):
    run("discover")
    ids = [cluster["id"] for cluster in run("clusters", "--clusters", 3, "--json")["clusters"]]
    assert "[bold]can I pay my bill" in "".join(run("cluster", id_).stdout for id_ in ids)
    run("merge-clusters", *ids)
    (merged,) = run("clusters", "--json")["clusters"]
    run("split-cluster", merged["id"], "--parts", 3)
    assert "and 2 smaller" in run("clusters", "--limit", 1).stdout


def test_stale_clusters_say_so(run, tmp_path):
    run("discover")
    (tmp_path / "more.txt").write_text("order a pizza\n")
    run("import", "more.txt")
    assert "stale: 1 family is in none" in run("clusters").stderr


def test_reading_clusters_for_an_export_imports_no_heavy_package():
    heavy = "any(map(sys.modules.get, ['sklearn', 'numba', 'faiss']))"
    check = f"import sys, intentry.project.exploring.clusters; sys.exit({heavy})"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
