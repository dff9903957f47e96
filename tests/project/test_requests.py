import csv
import json
from dataclasses import replace

import pytest

from intentry import Project, ReadOptions
from intentry.core.records import Mark, Record
from intentry.project import found_requests
from intentry.project.filters import Filter
from intentry.project.learning.examples import examples_of
from tests.calls import add, one, run
from tests.chats import as_csv, chats

CHATS = chats()
REQUESTS = {id_: it.columns["reason"] for id_, it in enumerate(CHATS, 1) if it.columns["reason"]}
OTHERS = len(CHATS) - len(REQUESTS)
A_NAME = 3


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "chats.intentry", create=True) as made:
        add(made, CHATS)
        yield made


def label_requests(project):
    for name in sorted(set(REQUESTS.values())):
        project.intents.create(name)
        project.labels.add(one(*(id_ for id_, reason in REQUESTS.items() if reason == name)), name)


def test_only_requests_are_clustered_queued_and_trained_on_and_the_rest_can_be_found(project, tmp_path):
    overview = project.discover(encoder="none")
    assert (overview.utterances, overview.basis.total, overview.basis.left_out) == (len(REQUESTS), 60, OTHERS)
    project.export("csv", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert {int(row["id"]) for row in csv.DictReader(file) if row["cluster"]} == REQUESTS.keys()
    assert {item.family.id for item in project.queue.next(100)} <= REQUESTS.keys()
    project.intents.create("some")
    project.labels.add(one(2), "some")
    assert {record.id for record in examples_of(project.workspace, "none").records} <= REQUESTS.keys()
    assert project.search("Okafor").utterances > 0
    assert project.utterances.browse(Filter(left_out=True)).utterances == OTHERS
    project.sample.draw(len(CHATS))
    assert project.sample.status().size == len(CHATS)


def test_shares_are_of_conversations_everywhere(project, tmp_path):
    project.discover(encoder="none")
    label_requests(project)

    def share(ids):
        return pytest.approx(len({CHATS[id_ - 1].conversation for id_ in ids}) / 60)

    for intent in project.intents.all():
        assert intent.share == share(id_ for id_, reason in REQUESTS.items() if reason == intent.name)
    cluster_of = project.clusters.by_utterance()
    for cluster in project.clusters.list().clusters:
        assert cluster.share == share(id_ for id_, its in cluster_of.items() if its == cluster.id)
    stats = project.stats()
    assert (stats.share_labelled, stats.unlabelled, stats.left_out) == (1, 0, OTHERS)
    assert project.queue.next() == []
    project.guide(tmp_path / "guide.md")
    project.reports.summary(tmp_path / "summary.html")
    assert f"of 60 conversations from customers. {OTHERS} turns" in (tmp_path / "guide.md").read_text(encoding="utf-8")
    summary = (tmp_path / "summary.html").read_text(encoding="utf-8")
    assert "Shares are of 60 conversations." in summary and f"as no request: {OTHERS} turns" in summary


def test_ids_may_start_again_in_each_file_and_a_longer_copy_continues_its_conversations(location):
    with Project(location, create=True) as project:
        add(project, chats(labelled=True)[:-2])
        add(project, chats(labelled=True), name="longer.csv")
        assert project.stats().basis.total == 60
        add(project, chats(30, seed=1, labelled=True), name="april.csv")
        assert project.stats().basis.total == 90
        assert {it.turns[1].text for it in map(project.conversations.get, (1, len(CHATS) + 1))} == {"How can I help?"}
        assert len(project.conversations.get(len(CHATS)).turns) == 9


def test_an_id_that_hundreds_of_rows_share_hides_none_of_them(project):
    add(project, [replace(it, conversation="n/a", turn=None) for it in CHATS * 2], name="web.csv")
    assert (project.stats().basis.total, project.stats().left_out) == (60 + 2 * len(CHATS), OTHERS)


def test_two_sources_are_compared_by_conversation(project):
    label_requests(project)
    project.discover(encoder="none")
    add(project, later := chats(30, seed=1, labelled=True), name="april.csv")
    found = project.reports.compare()
    assert (found.first.basis.total, found.second.basis.total) == (60, 30)
    for shift in found.intents:
        assert shift.shares[1] == pytest.approx(sum(shift.name in it.intents for it in later) / 30)


def test_a_persons_label_or_mark_wins_at_once_and_nobody_waits_for_the_finder(project, monkeypatch):
    monkeypatch.setattr(found_requests, "find_requests", lambda *_: pytest.fail("It ran again."))
    project.intents.create("who")
    project.labels.add(one(A_NAME), "who")
    project.labels.mark(one(2), Mark.IGNORED)
    with Project(project.location.path) as reopened:
        turns = {it.utterance.id: it.is_request for it in reopened.conversations.get(1).turns if it.utterance}
        assert (turns[2], turns[A_NAME]) == (False, True)
        assert (reopened.stats().basis.total, reopened.stats().left_out) == (60, OTHERS - 1)


def test_a_queue_item_stands_only_for_the_requests_of_its_family(project):
    add(project, [Record("hi", conversation="silent")], name="more.csv")
    (item,) = (it for it in project.queue.next(100) if it.family.text == "hi")
    assert item.family.only == [len(CHATS) + 1]


def test_the_next_discovery_finds_another_request_where_one_was_ignored(project):
    project.labels.mark(one(10), Mark.IGNORED)
    assert not any(turn.is_request for turn in project.conversations.get(10).turns)
    project.discover(encoder="none")
    assert sum(turn.is_request for turn in project.conversations.get(10).turns) == 1


def test_all_turns_is_a_setting_that_stays_and_undoes(project):
    assert project.discover(encoder="none", all_turns=True).utterances == len(CHATS)
    overview = project.discover()
    assert (overview.utterances, overview.basis.unit, overview.basis.left_out) == (len(CHATS), "utterance", 0)
    assert project.discover(all_turns=False).utterances == len(REQUESTS)
    project.history.undo()
    assert project.stats().traffic == len(CHATS)


def test_a_request_over_two_turns_is_clustered_whole_and_exported_as_it_came(tmp_path):
    things = ["router", "bill"] * 4
    texts = [(str(at), text) for at, it in enumerate(things) for text in ("I have a problem", f"with my {it}", "bye")]
    records = [Record(text, conversation=call) for call, text in texts]
    with Project(tmp_path / "calls.intentry", create=True) as project:
        add(project, records)
        examples = {it.example for it in project.discover(encoder="none", clusters=2).clusters}
        assert examples == {"I have a problem with my router", "I have a problem with my bill"}
        assert [record.text for record in project.records()] == [text for _, text in texts]
        assert add(project, records, name="again.csv").files[0].added == 0


def test_a_conversation_has_every_turn_of_both_sides(tmp_path):
    said = ["agent,Hello.", "agent,Who is it?", "customer,I lost my card", "agent,Blocked.", "agent,Bye."]
    (tmp_path / "a.csv").write_text("call,speaker,text\n" + "".join(f"7,{line}\n" for line in said))
    with Project(tmp_path / "calls.intentry", create=True) as project:
        project.import_files(tmp_path / "a.csv", ReadOptions(label="lost_card"))
        found = project.conversations.get(1)
    assert [turn.text for turn in found.turns] == ["Hello.\nWho is it?", "I lost my card", "Blocked.\nBye."]
    assert (found.name, found.reasons) == ("7", [1])


def test_a_model_answers_and_is_tested_by_conversation(project, tmp_path):
    label_requests(project)
    project.train(tmp_path / "model", encoder="none")
    (folder := tmp_path / "logs").mkdir()
    files = [chats(12, seed=seed, labelled=True) for seed in (1, 2)]
    for name, records in zip("ab", files, strict=True):
        (folder / f"{name}.csv").write_text(as_csv(records))

    def lines(*arguments):
        return list(map(json.loads, run("predict", tmp_path / "model", *arguments, check=True).stdout.splitlines()))

    by_row = [(it["id"], it["conversation"], it["text"]) for it in lines(folder / "a.csv")]
    assert by_row == [(f"m{at}", it.conversation, it.text) for at, it in enumerate(files[0])]
    reasons = [
        [name for it in records if it.conversation == str(call) for name in it.intents]
        for records in files
        for call in range(12)
    ]
    assert [it["intents"] for it in lines(folder, "--by-conversation")] == reasons

    # One of the 32 reasons is labelled otherwise.
    files[0][1] = replace(files[0][1], intents=("other",))
    (folder / "a.csv").write_text(as_csv(files[0]))
    report = json.loads(run("test", tmp_path / "model", folder, "--by-conversation", "--json", check=True).stdout)
    assert (report["utterances"], report["micro_recall"]) == (24, pytest.approx(31 / 32))
    assert report["caption"].startswith("Tested on 24 conversations (32 requests answered")
