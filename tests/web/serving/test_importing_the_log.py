"""From the real writer to a project."""

import gzip
import shutil
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from intentry import Project
from intentry.core.records import MAX_UTTERANCE_LENGTH
from intentry.formats import ReadOptions, read
from intentry.model.prediction import Prediction
from intentry.project.proposers import proposer_kinds, said_by
from intentry.project.requests import requests_of
from intentry.store.suggestions import ProposerKind
from intentry.web.serving import request_log
from intentry.web.serving.request_log import RequestLog

START = datetime(2026, 3, 1, 9, tzinfo=UTC)


class Traffic:
    """Servers that share a folder, on a clock that moves a second with each line."""

    def __init__(self, folder):
        self.folder, self.day, self._seconds = folder, 0, count()

    def now(self, _zone):
        return START + timedelta(self.day, next(self._seconds))

    def server(self):
        return RequestLog(self.folder, days=3, masked=True, report=pytest.fail)

    def ask(self, text, *intents, id_=None, conversation=None, level="intent"):
        answer = Prediction(text, intents, "pay", dict.fromkeys(intents, 0.9) | {"other": 0.1}, model="m1")
        with (log := self.server()).writing():
            log.add_request(answer, id_=id_, conversation=conversation, level=level)

    def correct(self, id_, *intents, conversation=None):
        with (log := self.server()).writing():
            log.add_feedback(intents, id_=id_, conversation=conversation)


@pytest.fixture
def traffic(tmp_path, monkeypatch):
    monkeypatch.setattr(request_log, "datetime", traffic := Traffic(tmp_path / "traffic"))
    return traffic


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "calls.intentry", create=True) as project:
        yield project


def imported(project, *paths):
    return project.import_files(list(paths), language="en")


def suggested(project, proposer):
    workspace = project.workspace
    corpus, intents = workspace.corpus(), workspace.state().intents
    return {
        corpus.texts[corpus.rows([id_])[0]]: {intents[intent].name: score for intent, score in scores.items()}
        for id_, scores in said_by(workspace, proposer).items()
    }


def test_every_request_is_traffic_and_every_answer_a_suggestion(traffic, project):
    turns = ["hello", "I want to pay my bill", "yes", "thanks, bye"]
    for text in turns:
        traffic.ask(text, *(["pay"] if "pay" in text else []), conversation="call-1")
    [dataset] = read(traffic.folder)
    assert (dataset.name, dataset.kind) == ("traffic", "traffic")
    assert [(it.text, it.conversation) for it in dataset.records] == [(text, "call-1") for text in turns]
    assert 0 <= dataset.records[0].said_at - START.timestamp() < 5
    [file] = imported(project, traffic.folder).files
    assert (file.added, file.labelled) == (4, 0)
    workspace = project.workspace
    assert requests_of(workspace, workspace.corpus()).rows.all()
    assert suggested(project, "server") == {text: {} for text in turns} | {turns[1]: {"pay": 0.9}}
    assert proposer_kinds(workspace) == {"server": ProposerKind.OWN_ANSWERS}
    assert not workspace.state().labels.opinions


def test_a_trend_counts_conversations_and_a_customer_who_returns_begins_another(traffic, project):
    for traffic.day, texts in ((0, ["hello", "pay my bill"]), (0, ["yes"]), (1, ["hello", "close it"])):
        for text in texts:
            traffic.ask(text, conversation="dana")
        imported(project, traffic.folder)
    trend = project.trends.by("day", new=False)
    assert (trend.basis.unit, [it.total for it in trend.groups]) == ("conversation", [1, 1])


def test_importing_again_adds_only_what_is_new_while_old_days_go(traffic, project):
    for traffic.day in range(6):
        traffic.ask("pay my bill", "pay", id_="1")
        traffic.ask("pay my bill", "pay", id_="1")
        [file] = imported(project, traffic.folder).files
        assert (file.added, file.known) == (2, 2 * min(traffic.day, 2))
    assert imported(project, traffic.folder).outcome.event is None


def test_a_half_written_line_comes_with_the_next_import(traffic, project):
    traffic.ask("계정을 닫아 주세요")
    [file] = traffic.folder.iterdir()
    whole = file.read_bytes()
    for end in (0, 5, whole.index("정".encode()) + 1):
        file.write_bytes(whole[:end])
        assert imported(project, traffic.folder).files[0].skipped == ({"unfinished or damaged line": 1} if end else {})
    file.write_bytes(b"\0\0\0\n" + whole)
    assert [imported(project, traffic.folder).files[0].added for _ in range(2)] == [1, 0]


def test_feedback_finds_its_request_after_that_day_is_deleted(traffic, project):
    traffic.ask("the machine ate my card", "pay", id_="a")
    traffic.ask("sing me a song", "pay", id_="b")
    imported(project, traffic.folder)
    traffic.day = 10
    traffic.correct("a", "lost_card")
    traffic.correct("b")
    traffic.correct("nobody", "pay")
    assert not read(traffic.folder)[0].records
    assert imported(project, traffic.folder).files[0].added == 0
    assert suggested(project, "feedback") == {"the machine ate my card": {"lost_card": None}, "sing me a song": {}}
    assert suggested(project, "server")["sing me a song"] == {"pay": 0.9}
    assert imported(project, traffic.folder).outcome.event is None
    assert not project.workspace.state().labels.opinions


@pytest.mark.parametrize("file_by_file", [False, True])
def test_with_reused_ids_feedback_is_for_the_last_request_before_it(traffic, project, file_by_file):
    traffic.ask("first", id_="1", conversation="x")
    traffic.correct("1", "wrong")
    traffic.ask("second", id_="1", conversation="y")
    traffic.correct("1", "two")
    traffic.correct("1", "one", conversation="x")
    traffic.ask("third", id_="1")
    imported(project, *(traffic.folder.iterdir() if file_by_file else [traffic.folder]))
    assert suggested(project, "feedback") == {"first": {"one": None}, "second": {"two": None}}


def test_texts_that_a_file_also_has_are_new_requests_either_way(traffic, project, tmp_path):
    texts = ["pay my bill", "close my account", "where is my card"]
    (tmp_path / "before.txt").write_text("\n".join(texts))
    (tmp_path / "after.csv").write_text("text,label\n" + "".join(f"please {text},pay\n" for text in texts))
    imported(project, tmp_path / "before.txt")
    for text in texts:
        traffic.ask(text, "pay")
    assert imported(project, traffic.folder).files[0].added == 3
    for text in texts:
        traffic.ask(f"please {text}", "pay")
    assert [imported(project, path).files[0].added for path in (traffic.folder, tmp_path / "after.csv")] == [3, 3]


def test_nothing_that_a_client_sent_stops_an_import(traffic, project):
    for text in ["", "a\0b", "line\u2028and\r\nline", "a@b.cc " * (MAX_UTTERANCE_LENGTH // 7)]:
        traffic.ask(text, id_="\0", conversation="\0")
    traffic.correct("\0", "a;b\nc", "\0", "\x1c")
    [file] = imported(project, traffic.folder).files
    assert (file.added, file.skipped) == (3, {"empty text": 1})
    assert list(suggested(project, "feedback").values()) == [{"a；b c": None}]


def test_copies_and_archives_of_the_log_count_once(traffic, project, tmp_path):
    traffic.ask("pay my bill", "pay")
    [file] = traffic.folder.iterdir()
    file.with_name("copy.jsonl.gz").write_bytes(gzip.compress(file.read_bytes()))
    archive = shutil.make_archive(tmp_path / "log", "zip", traffic.folder)
    assert [imported(project, path).files[0].added for path in (archive, traffic.folder, file)] == [1, 0, 0]


def test_a_domain_is_not_suggested_as_an_intent_and_no_labels_takes_only_the_traffic(traffic):
    traffic.ask("pay my bill", "banking", id_="1", level="domain")
    traffic.ask("pay my bill", "pay")
    traffic.correct("1", "pay")
    assert [bool(record.suggested) for record in read(traffic.folder)[0].records] == [False, True]
    [bare] = read(traffic.folder, ReadOptions(no_labels=True))
    assert not bare.feedback and not any(record.suggested for record in bare.records)
