import json
import resource
import shutil
import stat
import threading
from datetime import UTC, datetime, timedelta

import pytest

from intentry.core.errors import StorageError
from intentry.core.log_files import log_file_name
from intentry.web.serving import request_log
from intentry.web.serving.request_log import RequestLog
from tests.web.serving.conftest import TEXTS, client_of


def lines_in(log):
    return [json.loads(line) for file in sorted(log.folder.iterdir()) for line in file.read_bytes().splitlines()]


def test_a_request_is_logged_masked_and_privately_with_its_answer(detector, log):
    client, before = client_of(detector, log=log), datetime.now(UTC)
    with log.writing():
        answer = client.post("/predict", json={"text": TEXTS[0], "id": 7, "conversation": "call-1"}).json()
        others = client.post("/predict", json={"texts": TEXTS[1:]}).json()
    first, *rest = lines_in(log)
    assert before <= datetime.fromisoformat(first["time"]) <= datetime.now(UTC)
    assert (first["text"], first["id"], first["conversation"]) == ("pay my bill, I am [e-mail address]", "7", "call-1")
    assert all(first[key] == answer[key] for key in ("model", "intents", "scores", "ambiguous"))
    assert [(line["id"], line["text"]) for line in rest] == [(other["id"], other["text"]) for other in others]
    assert len({line["key"] for line in (first, *rest)}) == len(TEXTS)
    [file] = log.folder.iterdir()
    assert b"example.com" not in file.read_bytes()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (log.folder, file)] == [0o700, 0o600]


def test_it_is_unmasked_only_when_told(detector, tmp_path):
    log = RequestLog(tmp_path, days=1, masked=False, report=print)
    with log.writing():
        client_of(detector, log=log).post("/predict", json={"text": TEXTS[0]})
    assert lines_in(log)[0]["text"] == TEXTS[0]
    assert str(log).endswith("unmasked. Files are kept for 1 day.")


def test_feedback_is_on_disk_before_it_is_acknowledged(detector, log):
    client = client_of(detector, log=log)
    with log.writing():
        receipt = client.post("/feedback", json={"id": 7, "intents": ["pay_bill", "refund"]}).json()
        [line] = lines_in(log)
    assert receipt == {"status": "ok", "unknown": ["refund"]}
    assert (line["event"], line["id"], line["intents"]) == ("feedback", "7", ["pay_bill", "refund"])


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"id": 1, "intent": "pay_bill"}, 409, "keeps no log"),
        ({"id": 1}, 422, 'either "intent"'),
        ({"id": 1, "intent": ""}, 422, "body.intent"),
        ({"intent": "pay_bill"}, 422, "body.id"),
    ],
)
def test_feedback_that_cannot_be_kept_is_refused(client, body, status, cause):
    response = client.post("/feedback", json=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_only_its_own_files_of_old_days_are_deleted(log):
    today = datetime.now(UTC).date()
    names = [log_file_name(today - timedelta(age), "0" * 16) for age in (400, 30, 29, 0)] + ["2001-01-01.jsonl"]
    for name in names:
        (log.folder / name).touch()
    with log.writing():
        pass
    assert {path.name for path in log.folder.iterdir()} == set(names[2:])


def test_a_hanging_disk_delays_no_answer_and_what_overflows_is_counted(detector, log, reports, monkeypatch):
    def hang(*arguments):
        assert go.wait(60)
        append(*arguments)

    go, append, client = threading.Event(), log._append, client_of(detector, log=log)
    monkeypatch.setattr(log, "_append", hang)
    monkeypatch.setattr(request_log, "_MOST_WAITING", 3500)
    with log.writing():
        assert all(client.post("/predict", json={"text": "pay"}).is_success for _ in range(5))
        assert "intentry_log_dropped_total 2.0" in client.get("/metrics").text
        go.set()
    assert len(lines_in(log)) == log.written == 3
    assert reports == ["2 lines of the log could not be written."]


def test_a_full_disk_fails_no_answer_and_leaves_no_half_line(detector, log, reports, monkeypatch):
    def send(number):
        assert client.post("/predict", json={"text": "pay", "id": number}).is_success
        return client.post("/feedback", json={"id": number, "intent": "pay_bill"}).status_code

    client, limits = client_of(detector, log=log), resource.getrlimit(resource.RLIMIT_FSIZE)
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # the limit holds for every file of this process
    with log.writing():
        statuses = [send(1)]
        resource.setrlimit(resource.RLIMIT_FSIZE, (next(log.folder.iterdir()).stat().st_size + 20, limits[1]))
        try:
            statuses += [send(2), send(3)]
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        statuses.append(send(4))
    assert statuses == [200, 503, 503, 200]
    assert [line["id"] for line in lines_in(log)] == ["1", "1", "4", "4"]
    assert [report[:20] for report in reports] == [
        "Cannot write the log",
        "The log is being wri",
        "4 lines of the log c",
    ]


def test_it_outlives_its_folder_and_starts_a_new_file_when_one_is_large(log, monkeypatch):
    monkeypatch.setattr(request_log, "_LARGEST_FILE", 10)
    with log.writing():
        shutil.rmtree(log.folder)
        assert all(log.add_feedback([], id_=id_, conversation=None).result(60) for id_ in "ab")
    assert len(list(log.folder.iterdir())) == 2


def test_a_place_that_cannot_hold_a_log_is_refused_at_the_start(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="Cannot write"):
        RequestLog(tmp_path / "file", days=1, masked=True, report=print)
