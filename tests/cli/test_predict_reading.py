import json
from pathlib import Path

from typer.testing import CliRunner

from intentry.cli.app import app

MODEL = Path(__file__).parents[1] / "model/fixtures/model-v1"


def test_predict_takes_the_options_that_a_file_needs(tmp_path):
    (log := tmp_path / "log.csv").write_text("A,how can I help\nB,pay my bill\n")
    flags = ["--no-header", "--text-column", "column 2", "--speaker-column", "1", "--customer", "B"]
    done = CliRunner().invoke(app, ["predict", str(MODEL), str(log), *flags], catch_exceptions=False)
    assert [json.loads(line)["text"] for line in done.stdout.splitlines()] == ["pay my bill"]
