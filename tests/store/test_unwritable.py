"""A read-only folder and a full disk."""

import gzip
import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from intentry import Project, Record
from tests.calls import labelled, one, project_with
from tests.conftest import require
from tests.store.several_commands import each

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs permissions and resource limits")

READING = ["stats {}", "search {} bill", "history {}", "export {0} -o out/{0}.csv", "copy {0} out/{0}"]


@pytest.fixture(scope="module")
def read_only(tmp_path_factory):
    """Projects in a folder, and the outcome of commands on them, for someone with no writable cache either."""
    root = tmp_path_factory.mktemp("read-only")
    for name in ("archive", "out/archive", "home", "temporary"):
        (root / name).mkdir(parents=True)
    archive = root / "archive"
    (archive / "old").write_bytes(gzip.decompress((Path(__file__).parent / "released/0001.intentry.gz").read_bytes()))
    with project_with(root / "original") as project:
        project.intents.create("pay", one(1))
        project.discover(encoder="none")
    with closing(sqlite3.connect(root / "original", isolation_level=None)) as connection:
        shutil.copy(root / "original", archive / "current")
        connection.executescript("DELETE FROM analyses; PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.copy(root / "original", archive / "outdated")
        connection.execute("UPDATE labels SET utterance_id = 6")
        for suffix in ("", "-wal"):
            shutil.copy(root / f"original{suffix}", archive / f"crashed{suffix}")
    before = {file.name: file.read_bytes() for file in archive.iterdir()}
    for place in (*archive.iterdir(), archive, root / "home"):
        place.chmod(0o555 if place.is_dir() else 0o444)

    # Root may write anywhere, until it gives up that right.
    as_user = [] if os.geteuid() else [require(shutil.which("setpriv"), "setpriv"), "--bounding-set=-dac_override"]
    places = {"INTENTRY_CACHE": "", "XDG_CACHE_HOME": str(root / "home"), "TMPDIR": str(root / "temporary")}
    commands = [it.format(f"archive/{name}") for name in ("current", "old", "outdated", "crashed") for it in READING]
    commands += ["search archive/current bill --meaning", "undo archive/current", "import archive/new none.csv"]
    yield root, each(commands, before=as_user, cwd=root, env=os.environ | places)
    assert {file.name: file.read_bytes() for file in archive.iterdir()} == before
    assert not list((root / "temporary").iterdir())


@pytest.mark.parametrize(("name", "first"), [("current", 1), ("old", 1), ("outdated", 1), ("crashed", 6)])
def test_a_read_only_project_is_read_exported_and_copied(read_only, name, first):
    root, outcomes = read_only
    for command in READING:
        code, output = outcomes[command.format(f"archive/{name}")]
        assert code == 0 and "Upgrading" not in output, output
    assert "pay my bill" in outcomes[f"search archive/{name} bill"][1]
    assert "is it going to rain" in (root / f"out/archive/{name}.csv").read_text()
    copy = root / "out/archive" / name
    assert copy.stat().st_mode & 0o200
    with Project(copy) as project:
        assert min(labelled(project)) == first


def test_it_is_searched_by_meaning_with_no_cache_to_write_to(read_only):
    code, output = read_only[1]["search archive/current bill --meaning"]
    assert code == 0 and "pay my bill" in output


def test_a_change_to_it_is_refused_with_the_cause(read_only):
    code, output = read_only[1]["undo archive/current"]
    assert code == 1 and "archive/current is read-only" in output and "intentry copy" in output
    assert "Permission denied" in read_only[1]["import archive/new none.csv"][1]


def test_a_full_disk_gives_one_message_and_leaves_nothing_behind(tmp_path):
    letters = random.Random(0)
    words = ["".join(letters.choices("aeiouklmnprst", k=8)) for _ in range(6000)]
    texts = [" ".join([("pay", "close")[n % 2], *words[n::300]]) for n in range(300)]
    records = [Record(text, () if n > 30 else (text.split()[0],)) for n, text in enumerate(texts)]
    with project_with(tmp_path / "calls", records) as project:
        project.discover(encoder="none")
    (tmp_path / "more.txt").write_text("\n".join(f"not {text}" for text in texts))
    (tmp_path / "old").write_bytes(gzip.decompress((Path(__file__).parent / "released/0001.intentry.gz").read_bytes()))
    (tmp_path / "temporary").mkdir()
    before = set(tmp_path.rglob("*"))
    commands = [
        "import calls more.txt",
        "import new more.txt",
        "stats old",
        "copy calls copy",
        "export calls -o calls.csv",
        "export calls -o calls.xlsx",
        "report calls -o report.xlsx --no-mask",
        "sheet calls -o sheet.xlsx --no-mask",
        "guide calls -o guide.docx",
        "train calls -o model",
    ]
    # Just enough for SQLite's shared memory. Past this limit a write fails, as on a full disk.
    outcomes = each(
        commands, largest_file=33_000, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    )
    for command, (code, output) in outcomes.items():
        last = output.splitlines()[-1]
        assert code == 1 and last.startswith("Error: ") and "space" in last, (command, output)
        assert "Traceback" not in output, (command, output)
    assert "Cannot use copy:" in outcomes["copy calls copy"][1]
    with Project(tmp_path / "calls") as project:
        assert [record.text for record in project.records()] == texts
    assert set(tmp_path.rglob("*")) == before
