import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentry.core.errors import ConflictError, InputError
from intentry.core.records import Dataset, IntentInfo, Mark, Record
from intentry.formats import read
from intentry.formats.bots.into import write_into
from intentry.formats.bots.updates import ProjectLabels
from tests.formats.annotated import annotated

NLU = """\
version: "3.1"
nlu:
  # Money
  - intent: pay   # the main one
    examples: |
      - pay my bill
      - send [ten](amount) pounds
      - hello?

  - intent: "bye"
    examples:
    - text: |
        see you
      metadata: {sentiment: good}
    - text: ciao
  - intent: weather
    examples: |
      - is it raining
  - regex: zip
    examples: |
      - \\d{5}

rules:
  - rule: leave
    steps:
      - intent: bye
"""


def verdicts(labels, intents=(), **more):
    records = [Record(text, tuple(names.split())) for text, names in labels.items()]
    return ProjectLabels(Dataset(name="p", format="project", records=records, intents=list(intents)), **more)


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_rasa_changes_only_the_lines_concerned(save, tmp_path, end):
    labels = {"pay my bill": "pay", "send ten pounds": "send", "hello?": "", "see you": "pay", "ciao": "goodbye"}
    project = verdicts(
        labels | {"settle up": "pay", "pay and go": "pay goodbye"},
        [IntentInfo("goodbye", former_names=("bye",))],
        deleted_intents=["weather"],
        withdrawn_texts=["hello?"],
    )
    report = write_into(project, save("nlu.yml", NLU.replace("\n", end)), tmp_path / "new.yml")
    assert (
        (tmp_path / "new.yml").read_bytes().decode()
        == """\
version: "3.1"
nlu:
  # Money
  - intent: pay   # the main one
    examples: |
      - pay my bill
      - settle up

  - intent: goodbye
    examples:
    - text: ciao
  - regex: zip
    examples: |
      - \\d{5}
  - intent: send
    examples: |
      - send [ten](amount) pounds
  - intent: goodbye+pay
    metadata:
      intents: [goodbye, pay]
    examples: |
      - pay and go
  - intent: pay
    examples:
    - text: |
        see you
      metadata: {sentiment: good}

rules:
  - rule: leave
    steps:
      - intent: bye
""".replace("\n", end)
    )
    assert [change.kind for change in report.changes] == [
        "renamed",
        "moved",
        "removed",
        "moved",
        "removed",
        "added",
        "added",
    ]
    assert report.stale == ("nlu.yml, line 32: names bye, which was renamed to goodbye",)


def test_what_the_project_says_nothing_against_stays(save, tmp_path):
    for project in (verdicts({"pay my bill": "", "ciao": "bye"}), verdicts({"hello?": ""}, withdrawn_texts=["hello?"])):
        report = write_into(project, save("nlu.yml", NLU), tmp_path / "new.yml")
        assert (report.changes, (tmp_path / "new.yml").read_text()) == ((), NLU)


def test_a_rasa_folder_is_copied_whole_and_searched_for_old_names(save, tmp_path):
    save("bot/data/nlu.yml", NLU)
    save("bot/.env", "KEY=1")
    save("bot/actions/act.py", 'if intent == "weather": say("the weather is fine")\n')
    save("bot/domain.yml", "intents:\n  - pay\n  - weather\nresponses:\n  utter_weather:\n  - text: nice weather\n")
    project = verdicts({"is it raining": "pay"}, [IntentInfo("pay", former_names=("weather",))])
    report = write_into(project, tmp_path / "bot", tmp_path / "new")
    assert [place.partition(":")[0] for place in report.stale] == ["actions/act.py, line 1", "domain.yml, line 3"]
    assert all("merged into pay" in place for place in report.stale)
    for name in (".env", "domain.yml", "actions/act.py"):
        assert (tmp_path / "new" / name).read_bytes() == (tmp_path / "bot" / name).read_bytes()
    assert (tmp_path / "bot/data/nlu.yml").read_text() == NLU
    for target in ("new", "bot", "bot/copy"):
        with pytest.raises(ConflictError):
            write_into(project, tmp_path / "bot", tmp_path / target)


def test_what_cannot_be_updated_safely_is_refused(save, tmp_path):
    inline = save("nlu.yml", "nlu: [{intent: a, examples: [{text: x}, {text: y}]}]\n")
    with pytest.raises(InputError, match="cannot be updated safely"):
        write_into(verdicts({"x": "b"}), inline, tmp_path / "new.yml")
    with pytest.raises(InputError, match="is not a dialogflow-es bot"):
        write_into(verdicts({}), inline, tmp_path / "new.zip", "dialogflow-es")
    assert [path.name for path in tmp_path.iterdir()] == ["nlu.yml"]


def test_dialogflow_keeps_ids_annotations_contexts_and_responses(shared, tmp_path):
    original = shared / "formats/dialogflow_es/bike_shop.zip"
    before = members(original)
    phrase = json.loads(before["intents/Make Appointment_usersays_en.json"])[0]
    records = [
        Record("".join(part["text"] for part in phrase["data"]), ("Hours",)),
        Record("pizza", mark=Mark.OUT_OF_SCOPE),
        Record("how much", ("Prices", "Hours")),
    ]
    renamed = [IntentInfo("Book", former_names=("Make Appointment",))]
    project = ProjectLabels(Dataset(name="p", format="project", records=records, intents=renamed))
    report = write_into(project, original, tmp_path / "new.zip")
    after = members(tmp_path / "new.zip")
    assert {name.removeprefix("intents/") for name in after if after[name] != before.get(name)} == {
        "Make Appointment.json",
        "Make Appointment_usersays_en.json",
        "Hours_usersays_en.json",
        "Fallback Intent_usersays_en.json",
        "Prices.json",
        "Prices_usersays_en.json",
    }
    name = "intents/Make Appointment.json"
    assert json.loads(after[name]) == json.loads(before[name]) | {"name": "Book"}
    assert json.loads(after["intents/Hours_usersays_en.json"])[-1] == phrase
    assert phrase not in json.loads(after["intents/Make Appointment_usersays_en.json"])
    assert report.losses == {"second and further labels left out": 1}
    assert any("custom.json: follows up Make Appointment" in place for place in report.stale)
    assert any("date, time" in warning for warning in report.warnings)


@pytest.mark.parametrize("sample", ["rasa/multi_intent.yml", "dialogflow_es/temperature_converter.zip"])
@settings(max_examples=15)
@given(edits=st.dictionaries(st.integers(0, 14), st.sampled_from([0, -1, "brand_new", None])))
def test_the_copy_reads_back_as_the_project_and_a_second_pass_changes_nothing(shared, tmp_path_factory, sample, edits):
    original, folder = shared / "formats" / sample, tmp_path_factory.getbasetemp()
    (dataset,) = read(original)
    labels = {0: dataset.records[0].intents, -1: dataset.records[-1].intents, "brand_new": ("brand_new",), None: ()}
    records = [replace(it, intents=labels[edits[n]]) if n in edits else it for n, it in enumerate(dataset.records)]
    project = ProjectLabels(
        replace(dataset, records=records), withdrawn_texts=[it.text for it in records if not it.intents]
    )
    first, second = folder / f"first{original.suffix}", folder / f"second{original.suffix}"
    write_into(project, original, first)
    assert {(it.text, it.intents) for it in read(first)[0].records} == {
        (it.text, it.intents) for it in records if it.intents
    }
    assert write_into(project, first, second).changes == ()


def test_a_zip_comes_back_with_its_top_folder_and_every_file(tmp_path):
    files = {"bot/": "", "bot/.env": "KEY=1", "bot/.github/ci.yml": "on: push", "bot/data/nlu.yml": NLU}
    files |= {"bot/run.sh": "rasa run", "bot/cafX.md": "", "bot/config.yml": "", "__MACOSX/bot/._run.sh": ""}
    with zipfile.ZipFile(tmp_path / "bot.zip", "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name.replace("X.md", "XX.md"), (2024, 5, 6, 7, 8, 10))
            member.external_attr = 0o100755 << 16
            archive.writestr(member, content)
    # As macOS writes a name: in UTF-8, without saying so.
    (tmp_path / "bot.zip").write_bytes((tmp_path / "bot.zip").read_bytes().replace(b"cafXX", "café".encode()))
    write_into(verdicts({"settle up": "pay"}), tmp_path / "bot.zip", tmp_path / "new.zip")
    files["bot/data/nlu.yml"] = NLU.replace("hello?\n", "hello?\n      - settle up\n")
    assert members(tmp_path / "new.zip") == {name.replace("X.md", "é.md"): it.encode() for name, it in files.items()}
    with zipfile.ZipFile(tmp_path / "new.zip") as archive:
        kept = {(member.date_time, member.external_attr >> 16) for member in archive.infolist()}
    assert kept == {((2024, 5, 6, 7, 8, 10), 0o100755)}


def test_a_folder_is_zipped_whole_and_what_is_left_out_is_named(save, tmp_path):
    for name in ("data/nlu.yml", "domain.yml", ".gitignore", ".git/HEAD", "actions/.venv/python"):
        save(f"bot/{name}", NLU if "nlu" in name else "")
    (tmp_path / "bot/link").symlink_to("elsewhere")
    report = write_into(verdicts({}), tmp_path / "bot", tmp_path / "new.zip")
    assert set(members(tmp_path / "new.zip")) == {"data/nlu.yml", "domain.yml", ".gitignore", "actions/", "link"}
    assert report.warnings == ("The copy leaves out .git, actions/.venv.",)


def test_a_retrieval_intent_keeps_its_slash_and_a_new_example_its_annotations(save, tmp_path):
    bot = save("nlu.yml", "nlu:\n- intent: faq/hours\n  examples: |\n    - when\n")
    records = [annotated("to [Oslo](city)", "faq/delivery"), Record("both", ("faq/delivery", "faq/hours"))]
    report = write_into(ProjectLabels(Dataset(name="p", format="", records=records)), bot, tmp_path / "new.yml")
    assert (
        (tmp_path / "new.yml").read_text().endswith("faq/delivery\n  examples: |\n    - to [Oslo](city)\n    - both\n")
    )
    assert (report.renamed, report.losses) == ({}, {"second and further labels left out": 1})
    assert [warning.rpartition(" ")[2] for warning in report.warnings] == ["utter_faq/delivery.", "city."]


def test_dialogflow_gains_only_languages_and_entity_types_that_it_has(save, zipped, tmp_path):
    files = {
        "agent/agent.json": {"language": "zh-cn"},
        "agent/intents/go.json": {"name": "go"},
        "agent/intents/lost_usersays_zh-cn.json": [{"data": [{"text": "你好"}]}],
        "agent/entities/city.json": {"name": "city"},
    }
    records = [annotated("[北京](city)[猫](pet)", "go", language="zh"), Record("vamos", ("go",), language="es")]
    project = ProjectLabels(Dataset(name="p", format="", records=records))
    report = write_into(project, save("a.zip", zipped(files)), tmp_path / "new.zip")
    assert set(members(tmp_path / "new.zip")) == {*files, "agent/intents/go_usersays_zh-cn.json"}
    assert [[it.text for it in record.entities] for record in read(tmp_path / "new.zip")[0].records] == [["北京"]]
    assert report.losses == {
        "utterances left out, in a language that the bot lacks (es)": 1,
        "entity annotations left out": 1,
    }
