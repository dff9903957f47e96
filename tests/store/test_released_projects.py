"""A project of each released schema opens whole. Its texts and labels are model-written."""

import gzip
from pathlib import Path

import pytest

from intentry import Project
from tests.calls import CALLS, labelled

RELEASED = sorted(Path(__file__).with_name("released").glob("*.intentry.gz"))


@pytest.mark.parametrize("fixture", RELEASED, ids=lambda path: path.name)
def test_it_opens_whole_and_its_history_still_undoes(fixture, tmp_path):
    (path := tmp_path / "old.intentry").write_bytes(gzip.decompress(fixture.read_bytes()))
    with Project(path, author="first") as project:
        records = project.records(details=True)
        assert [record.text for record in records] == CALLS
        assert (records[0].columns, records[0].conversation, records[5].refused) == ({"day": "1"}, "call 1", ("pay",))
        assert labelled(project) == {1: "pay", 2: "pay", 3: "pay", 4: "close", 5: "close", 10: "out_of_scope"}
        pay = project.intents.get("pay")
        assert (pay.description, pay.domain, pay.former_names) == ("Pays now.", "billing", ("payment",))
        assert [pin.utterance for pin in project.intents.pins("pay")] == [1]
        assert project.intents.instructions() == "Read it all."
        assert project.agreement.disagreements().disagreements[0].utterances == [9]
        assert [note.text for note in project.notes.open()] == ["a new one?"]
        assert project.sample.status().size == 2
        assert project.accounts.log_in("second", "long enough")
        assert [entity.value for entity in project.workspace.preprocessor().process("my saver account").entities] == [
            "savings"
        ]
        assert sum(cluster.utterances for cluster in project.clusters.list().clusters) > 0
        assert project.runs.latest().report.routing

        for event in project.history.events(limit=100):
            assert project.history.undo(event.id).skipped == 0
        assert project.stats().utterances == 0
