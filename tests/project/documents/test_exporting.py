import csv

import pytest
from typer.testing import CliRunner

from intentry import Detector, Project
from intentry.cli.app import app
from intentry.cli.exporting import FORMATS
from intentry.core.errors import ConflictError, InputError
from intentry.formats import WRITABLE, WRITERS, read
from intentry.formats.export_report import ONLY_INHERITED
from intentry.formats.registry import BOTS
from intentry.project.selection import Selection

LOG = "id,text,intent,day\nx1,pay my bill,pay,mon\nx2,Pay my bill!,pay,tue\nx3,=close it,,wed\n"
BOT = """\
nlu:
- intent: pay
  examples: |
    - send [ten](amount) pounds
    - what a lovely day
- intent: bye
  examples: |
    - see you
- intent: weather
  examples: |
    - is it raining
stories:
- steps:
  - intent: bye
  - intent: weather
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    (tmp_path / "nlu.yml").write_text(BOT)
    with Project(tmp_path / "calls.intentry", create=True) as project:
        project.import_files([tmp_path / "log.csv"], language="en")
        yield project


def table(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_csv_has_a_row_for_each_utterance_with_its_columns(project, tmp_path):
    project.export(None, tmp_path / "out.csv")
    rows = table(tmp_path / "out.csv")
    assert list(rows[0]) == ["id", "text", "labels", "family", "cluster", "mark", "refused", "source_id", "day"]
    assert [(it["text"], it["labels"], it["source_id"], it["cluster"]) for it in rows] == [
        ("pay my bill", "pay", "x1", ""),
        ("Pay my bill!", "pay", "x2", ""),
        ("'=close it", "", "x3", ""),
    ]
    assert rows[0]["family"] == rows[1]["family"] != rows[2]["family"]


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx"])
def test_an_export_imported_again_adds_no_row(project, tmp_path, format):
    project.export(format, tmp_path / "out")
    assert sum(file.added for file in project.import_files([tmp_path / "out"]).files) == 0


def test_several_sources_are_named_and_one_can_be_chosen(project, tmp_path):
    project.import_files([tmp_path / "nlu.yml"])
    project.export("csv", tmp_path / "out.csv")
    assert [row["source"] for row in table(tmp_path / "out.csv")] == ["log.csv"] * 3 + ["nlu.yml"] * 4
    assert project.export("csv", tmp_path / "out.csv", source="nlu.yml").utterances == 4


def test_an_export_never_takes_the_place_of_a_project_or_a_bot(project, tmp_path):
    (tmp_path / "link.csv").symlink_to(tmp_path / "calls.intentry")
    project.copy_to(tmp_path / "other.csv")
    for name in ("calls.intentry", "calls.intentry-wal", "link.csv", "other.csv", "nlu.yml"):
        with pytest.raises(ConflictError):
            project.export("rasa", tmp_path / name)
    assert (tmp_path / "nlu.yml").read_text() == BOT
    for _ in range(2):  # its own earlier export is fair game
        assert project.export("rasa", tmp_path / "ours.yml").utterances == 2
    with pytest.raises(InputError, match="Name the format"):
        project.export(None, tmp_path / "out.zip")


def test_into_applies_what_was_done_in_the_project(project, tmp_path):
    project.import_files([tmp_path / "nlu.yml"])
    ids = {record.text: record.id for record in project.records()}
    project.labels.remove(Selection(utterances=[ids["what a lovely day"]]), "pay")
    project.intents.edit("bye", name="goodbye")
    project.intents.delete("weather")
    report = project.export(None, tmp_path / "new.yml", into=tmp_path / "nlu.yml")
    assert [(it.text, *it.intents) for it in read(tmp_path / "new.yml")[0].records] == [
        ("send ten pounds", "pay"),
        ("pay my bill", "pay"),
        ("Pay my bill!", "pay"),
        ("see you", "goodbye"),
    ]
    assert "[ten](amount)" in (tmp_path / "new.yml").read_text()
    assert [place.partition(": ")[2] for place in report.stale] == [
        "names bye, which was renamed to goodbye",
        "names weather, which was deleted",
    ]


def test_the_command_lists_losses_and_changes(project, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(app, ["export", *map(str, [tmp_path / "calls.intentry", *arguments])])
        assert result.exit_code == 0, result.exception
        return result.stdout

    assert "Unlabelled utterances left out: 1." in run("--to", "clu", "-o", tmp_path / "a.json")
    assert "added to pay: pay my bill" in run("--into", tmp_path / "nlu.yml", "-o", tmp_path / "b.yml")
    assert FORMATS.replace(" or ", ", ").split(", ") == list(WRITABLE)


def test_a_language_column_reaches_the_platform(project, tmp_path):
    (tmp_path / "de.csv").write_text("text,intent,language\nzahlen bitte,pay,de\n")
    project.import_files([tmp_path / "de.csv"])
    project.export("clu", tmp_path / "a.json")
    assert [it.columns["language"] for it in read(tmp_path / "a.json")[0].records] == ["en-us", "en-us", "de"]


@pytest.fixture
def heirs(project, tmp_path):
    """The bot, and then a log whose rows only resemble its examples."""
    project.import_files([tmp_path / "nlu.yml"])
    (tmp_path / "april.csv").write_text("text\num see you\nIs it raining?\n")
    assert project.import_files([tmp_path / "april.csv"]).inherited.changed == 2
    return {record.text: record.id for record in project.records()}


def test_a_bot_gains_no_inherited_label_unless_asked(project, heirs, tmp_path):
    def texts(format, **options):
        path = tmp_path / f"out{WRITERS[format].suffix}"
        path.unlink(missing_ok=True)
        report = project.export(format, path, **options)
        return {record.text for record in read(path)[0].records}, report.losses.get(ONLY_INHERITED)

    for format, into in [("rasa", tmp_path / "nlu.yml"), *((format, None) for format in BOTS)]:
        said, left_out = texts(format, into=into)
        assert ("see you" in said, "um see you" in said, left_out) == (True, False, 2)
        said, left_out = texts(format, into=into, inherited=True)
        assert ("um see you" in said, left_out) == (True, None)
    assert "um see you" in texts("csv")[0] & texts("fasttext")[0]


def test_a_merge_does_not_make_an_inherited_label_a_persons(project, heirs, tmp_path):
    project.intents.merge("bye", "weather")
    assert project.export("rasa", tmp_path / "out.yml").losses[ONLY_INHERITED] == 2


def test_a_bot_gains_what_a_person_read_or_labelled_in_bulk_and_its_own_examples_follow(project, heirs, tmp_path):
    project.labels.add(Selection(utterances=[heirs["=close it"]]), "bye")
    project.labels.answer(Selection(families=[heirs["um see you"]], read=True), ["weather"])
    report = project.export(None, tmp_path / "new.yml", into=tmp_path / "nlu.yml")
    assert {(it.kind, it.text, it.after) for it in report.changes if it.after != "pay"} == {
        ("added", "=close it", "bye"),
        ("added", "um see you", "weather"),
        ("moved", "see you", "weather"),
    }


def test_annotations_come_back_from_the_project_and_their_values_are_found(project, tmp_path):
    line = '- to [Gringotts]{"entity": "bank", "role": "to", "group": "1"} please'
    (tmp_path / "bank.yml").write_text(f"nlu:\n- intent: pay\n  examples: |\n    {line}\n")
    project.import_files([tmp_path / "nlu.yml", tmp_path / "bank.yml"])
    project.export("rasa", tmp_path / "out.yml")
    assert line in (tmp_path / "out.yml").read_text()
    project.train(tmp_path / "model", encoder="none")
    (prediction,) = Detector.load(tmp_path / "model").predict(["is gringotts open"])
    assert [(it.type, it.value) for it in prediction.entities] == [("bank", "Gringotts")]
