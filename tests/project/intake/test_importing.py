import json

import openpyxl
import pytest

from intentry import Project, Record, Selection
from intentry.core.errors import ConflictError, InputError
from intentry.core.progress import Reporter, reporting_to
from intentry.core.records import Mark, SourceKind
from intentry.formats import ReadOptions
from intentry.project.proposers import said_by
from intentry.store import staging
from tests.calls import CALLS, add, bulk, labelled, one, project_with, run

LONG = [
    f"question about {a} and {b}"
    for a in ["gas", "water", "power", "meters", "bills", "moving", "loans", "cards"]
    for b in "bcdefghjklmnpqrs"
]


@pytest.fixture
def project(tmp_path):
    with project_with(tmp_path / "calls.intentry") as project:
        yield project


class During(Reporter):
    """Does something once, after an import has written its first rows."""

    def __init__(self, act):
        self.act = act

    def update(self, step, done, total):
        if step == "Saving" and done and self.act:
            act, self.act = self.act, None
            act()


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("rows", "added"),
    [
        (CALLS, 0),
        (sorted(CALLS), 0),
        ([*CALLS, "pay my bill", "new"], 2),
        (["new", *CALLS], 1),
        (["pay my bill", "close the account"], 2),  # next month's callers may well say the same
    ],
)
def test_a_file_counts_once_but_repeated_texts_are_kept(project, rows, added):
    assert add(project, rows, name="another name.csv").files[0].added == added
    assert project.stats().utterances == len(CALLS) + added


def test_a_log_may_grow_again_and_again(project):
    for rows in ([*CALLS, "a"], [*CALLS, "a", "b"], [*CALLS, "a"], CALLS):
        add(project, rows)
    assert [record.text for record in project.records()] == [*CALLS, "a", "b"]


def test_ids_count_overlapping_exports_once(project):
    add(project, [Record("yes", external_id="1"), Record("yes", external_id="2")])
    assert add(project, [Record("yes", external_id="2"), Record("yes", external_id="3")]).files[0].added == 1
    with pytest.raises(InputError, match="another text"):
        add(project, [Record("no", external_id="3")])


def test_new_labels_in_a_known_file_apply_and_corrections_replace(project):
    def with_labels(labels):
        return add(project, [Record(text, labels.get(id_, ())) for id_, text in enumerate(CALLS, 1)])

    assert with_labels({6: ("Pay",), 9: ("agent",), 10: ("pay ",)}).relabelled == 3
    project.labels.move(one(9), "agent", "pay")
    report = with_labels({6: ("balance",), 9: ("agent",), 10: ("pay",)})
    assert (report.relabelled, report.overruled) == (1, 1)
    assert labelled(project) == {6: "balance", 9: "Pay", 10: "Pay"}


def test_one_file_imported_under_two_labels_has_both(tmp_path):
    (file := tmp_path / "a.txt").write_text("book a flight\nwhat time is it\n")
    with Project(tmp_path / "p", create=True) as project:
        for label in ("travel", "work"):
            project.import_files(file, ReadOptions(label=label))
        assert labelled(project) == {1: "travel;work", 2: "travel;work"}


def test_an_edited_export_relabels_by_id(project, tmp_path):
    project.intents.create("pay", one(6))
    project.export("csv", file := tmp_path / "out.csv")
    header, *rows = file.read_text(encoding="utf-8-sig").splitlines()
    file.write_text(f"{header}\n{rows[5].replace(',pay,', ',balance,')}\n")
    assert project.import_files(file).files[0].added == 0
    assert labelled(project) == {6: "balance"}


def test_new_members_inherit_from_one_voice_in_a_step_of_its_own(project):
    project.intents.create("pay", bulk(1))
    project.intents.create("close", one(4))
    project.labels.mark(one(5), Mark.IGNORED)
    report = add(project, ["um, pay my bill", "Close the account!", "give me extension 99999"])
    assert report.inherited.changed == 1 and labelled(project)[11] == "pay" and 12 not in labelled(project)
    project.history.undo(report.inherited.event)
    assert 11 not in labelled(project) and project.stats().utterances == 13


def test_a_member_labelled_alone_does_not_speak_for_its_family(project):
    project.intents.create("pay", one(3))
    assert add(project, ["PAY MY BILL"]).inherited is None


def test_only_traffic_counts_towards_shares(project):
    add(project, [Record("settle up", ("pay",))], kind=SourceKind.EXAMPLES)
    project.labels.add(bulk(1), "pay")
    project.labels.mark(bulk(4), Mark.IGNORED)
    assert project.intents.get("pay").share == 3 / 8 == project.stats().share_labelled


def test_an_import_is_undone_with_its_intents(location):
    with project_with(location) as project:
        event = add(project, [Record("settle up", ("pay",))]).outcome.event
        undo = project.history.undo(event)
        assert (project.stats().utterances, project.stats().intents) == (len(CALLS), 0)
        project.history.undo(undo.event)
        assert labelled(project) == {11: "pay"}


def test_an_import_shows_nothing_until_it_ends_and_blocks_no_save(location):
    def meanwhile():
        with Project(location) as other:
            assert (other.stats().utterances, other.stats().intents) == (len(CALLS), 0)
            other.intents.create("PAY", one(1))

    with project_with(location) as project, reporting_to(During(meanwhile)):
        add(project, [Record("settle up", ("pay",))])
        assert labelled(project) == {1: "PAY", 11: "PAY"}


def test_an_interrupted_import_leaves_no_row(location):
    with project_with(location) as project:
        with reporting_to(During(interrupt)), pytest.raises(KeyboardInterrupt):
            add(project, [Record("settle up", ("pay",))])
        assert project.workspace.store.utterances.details([11]) == {} and project.stats().intents == 0


def test_what_a_dead_import_left_is_cleared(location, monkeypatch):
    with project_with(location) as project:
        with monkeypatch.context() as dying, reporting_to(During(interrupt)), pytest.raises(KeyboardInterrupt):
            dying.setattr(staging.Staging, "discard", lambda _: None)
            add(project, [Record("half done", ("pay",))])
        monkeypatch.setattr(staging, "DEAD_AFTER_SECONDS", -1)
        add(project, ["whole"])
        assert project.workspace.store.utterances.details([11])[11].text == "whole"


def test_two_imports_of_one_file_at_once_do_not_count_it_twice(project):
    with reporting_to(During(lambda: add(project, LONG))), pytest.raises(ConflictError):
        add(project, LONG)
    assert project.stats().utterances == len(CALLS) + len(LONG)


def test_one_bad_file_imports_none_and_leaves_no_new_project(tmp_path):
    (tmp_path / "good.txt").write_text("pay my bill\n")
    (tmp_path / "bad.csv").write_text("text,utterance\npay my bill,close the account\n")
    done = run("import", "new.intentry", "good.txt", "bad.csv", cwd=tmp_path)
    assert done.returncode == 1 and "--text-column" in done.stderr and "Traceback" not in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.csv", "good.txt"]


def test_a_short_log_may_grow_at_its_start(project):
    for rows in ("cba", "edcba", "gfedcba"):
        add(project, list(rows))
    assert project.stats().utterances == len(CALLS) + 7


def test_an_id_column_finds_rows_imported_without_it(project):
    add(project, [Record("yes", columns={"ref": ref}) for ref in "12"])
    assert add(project, [Record("yes", columns={"ref": ref}, external_id=ref) for ref in "23"]).files[0].added == 1


def test_the_same_texts_in_other_calls_are_new(project):
    for month in "12":
        rows = [Record(text, columns={"call": month + text}, conversation=month + text) for text in LONG]
        assert add(project, rows).files[0].added == len(LONG)


def test_a_file_never_gives_back_what_a_person_took_off(project, tmp_path):
    rows = [Record(text, (name,)) for text, name in {"one": "a", "two": "a", "three": "gone", "four": "b"}.items()]
    add(project, rows)
    project.export("csv", stale := tmp_path / "stale.csv")
    project.labels.answer(one(11), ["b"])
    project.labels.remove(one(12), "a")
    project.intents.delete("gone")
    assert add(project, rows).overruled == project.import_files(stale).overruled == 2
    assert labelled(project) == {11: "b", 14: "b"} and project.stats().intents == 2


def fill(sheet, name, answers):
    """Import a copy of a written sheet, with these answers in its first rows."""
    book = openpyxl.load_workbook(sheet)
    for row, answer in enumerate(answers, start=2):
        book["Utterances"].cell(row, 3, answer)
    book.save(copy := sheet.with_name(name))
    return copy


def test_a_sheet_is_one_labeller_however_often_it_comes_back(project, tmp_path):
    project.intents.create("pay")
    project.reports.sheet(sheet := tmp_path / "sheet.xlsx")
    project.import_files(fill(sheet, "half.xlsx", ["pay"]))
    report = project.import_files(fill(sheet, "fuller.xlsx", ["close", "pay"]))
    authors = {author for said in project.workspace.state().labels.opinions.values() for author, _ in said}
    assert (len(authors), project.stats().disputed, labelled(project)[1]) == (1, 0, "close")
    assert report.remarks[0].startswith("Corrected 1 answer")


@pytest.mark.parametrize("is_one_sheet", [False, True])
def test_two_labellers_sheets_that_differ_are_a_disagreement(project, tmp_path, is_one_sheet):
    project.intents.create("pay")
    sheets = [tmp_path / "a.xlsx"] * 2 if is_one_sheet else [tmp_path / "a.xlsx", tmp_path / "b.xlsx"]
    for sheet in sheets:
        project.reports.sheet(sheet)
    for sheet, name in zip(sheets, ("pay", "close"), strict=True):
        options = ReadOptions(labeller=f"fan of {name}" if is_one_sheet else None)
        project.import_files(fill(sheet, "back.xlsx", [name]), options)
    assert project.stats().disputed == 3 and project.agreement.report().items == 1


def test_a_sheet_with_no_id_of_its_own_still_imports_once(project):
    for changed in (3, 0):
        report = add(project, [Record("[masked]", ("pay",), id=2)], name="old.xlsx", sheet_of=project.workspace.id)
        assert report.relabelled == changed


def test_several_labels_in_a_row_rule_out_the_other_intents_and_one_does_not(project):
    project.intents.create("other")
    add(project, [Record("both", ("pay", "close")), Record("one", ("pay",))])
    project.intents.create("later")
    labels = project.workspace.state().labels
    assert (labels.of(11).ruled_out, labels.of(12).ruled_out) == ({project.intents.get("other").id}, set())


def test_a_detectors_answers_become_suggestions_for_the_rows_that_they_answer(project, tmp_path):
    answer = {"text": CALLS[5], "intents": ["balance"], "best": "balance", "scores": {"balance": 0.75, "pay": 0.1}}
    (file := tmp_path / "answers.jsonl").write_text(json.dumps(answer))
    report = project.import_files(file)
    assert (report.files[0].added, report.suggested, labelled(project)) == (0, 1, {})
    stored = said_by(project.workspace, "answers.jsonl")
    assert stored == {6: {project.intents.get("balance").id: 0.75}}


def test_the_commands_last_line_is_the_summary_that_history_has(project, tmp_path):
    project.intents.create("pay", bulk(1))
    (tmp_path / "new.txt").write_text("PAY MY BILL\nhello\n")
    *earlier, last = run("import", project.location, "new.txt", cwd=tmp_path).stdout.splitlines()
    assert last == "Imported 2 utterances from new.txt." == project.history.events()[1].summary
    assert "1 new utterance inherited their families' labels." in earlier


def test_an_inherited_label_is_still_its_authors_to_correct(project):
    second = project.acting(author="second")
    second.intents.create("pay", bulk(1))
    second.intents.create("close")
    add(project, ["PAY MY BILL"])
    second.labels.answer(Selection(families=[1], read=True), ["close"])
    assert labelled(project) == dict.fromkeys([1, 2, 3, 11], "close")


def test_undoing_an_import_leaves_no_file_half_there_or_there_twice(project):
    extension = add(project, [*CALLS, "new"]).outcome.event
    with pytest.raises(ConflictError, match="holds these rows too"):
        project.history.undo(1)
    project.history.undo(extension)
    project.intents.create("pay", bulk(1))
    undo = project.history.undo(1)
    assert "labels given to 3" in undo.summary
    add(project, CALLS)
    with pytest.raises(ConflictError, match="imported again"):
        project.history.undo(undo.event)


def test_an_undone_import_comes_back_under_a_merged_intent(project):
    project.intents.create("a")
    project.intents.create("b")
    undo = project.history.undo(add(project, [Record("new", ("a",))]).outcome.event)
    project.intents.merge("a", into="b")
    project.history.undo(undo.event)
    assert labelled(project) == {11: "b"}
