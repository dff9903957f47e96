"""Each platform gets a language code from its own list."""

import json
import re
import zipfile

import pytest

from intentry.core.errors import ConflictError, TooFewExamplesError
from intentry.core.records import Dataset, Record
from intentry.formats import WRITERS, read, write

FORMATS = ["dialogflow-es", "dialogflow-cx", "lex", "watson", "clu"]


def dataset_of(*said, language=None):
    records = [Record(text, ("deny",), language=code) for text, code in said]
    return Dataset(name="calls", format="project", records=records, language=language)


def main_code(path):
    if path.suffix == ".json":
        content = json.loads(path.read_bytes())
        return content.get("language") or content["metadata"]["language"]
    with zipfile.ZipFile(path) as archive:
        if locales := re.findall(r"BotLocales/(\w+)/BotLocale", " ".join(archive.namelist())):
            return " ".join(locales)
        agent = json.loads(archive.read("agent.json"))
    return agent.get("language") or agent["defaultLanguageCode"]


@pytest.mark.parametrize(
    ("text", "tag", "codes"),
    [
        ("no", "en", "en en en_US en en-us"),
        ("no", "en_US", "en en en_US en en-us"),
        ("no", "en-GB", "en-GB en-GB en_GB en en-gb"),
        ("nein", "de-DE", "de de de_DE de de"),
        ("这个账单", "zh", "zh-CN zh-CN zh_CN zh-cn zh-hans"),
        ("這個帳單", "zh", "zh-TW zh-TW zh_CN zh-tw zh-hant"),
        ("不", "zh-Hant-HK", "zh-HK zh-HK zh_HK zh-tw zh-hant"),
        ("não", "pt-br", "pt-BR pt-BR pt_BR pt-br pt-br"),
        ("não", "pt-PT", "pt pt pt_PT pt-br pt-pt"),
        ("no", "es-AR", "es-419 es-419 es_419 es es"),
        ("nei", "nb", "no no no_NO xx nb"),
        ("hindi", "tl", "fil fil tl_PH xx tl"),
        ("không", "vi", "vi vi vi_VN xx vi"),
        ("לא", "iw", "he he-IL he_IL xx he"),
    ],
)
def test_codes(tmp_path, text, tag, codes):
    for format, code in zip(FORMATS, codes.split(), strict=True):
        path = tmp_path / f"out{WRITERS[format].suffix}"
        report = write(dataset_of((text, tag)), format, path)
        assert main_code(path) == code
        assert any("Check that Dialogflow takes" in warning for warning in report.warnings) == (
            code == "he" and "-es" in format
        )


def test_a_log_joins_the_region_of_the_bot(tmp_path):
    write(dataset_of(("no", "en-gb"), ("nope", None), ("never", "en"), language="en"), "lex", tmp_path / "a.zip")
    assert main_code(tmp_path / "a.zip") == "en_GB"


def test_a_language_that_the_platform_lacks_is_left_out(tmp_path):
    report = write(dataset_of(("no", "en"), ("όχι", "el")), "lex", tmp_path / "a.zip")
    assert report.losses == {"utterances left out, in a language that the platform lacks (el)": 1}
    with pytest.raises(TooFewExamplesError, match=r"lacks \(el\)"):
        write(dataset_of(("όχι", None), language="el"), "lex", tmp_path / "a.zip")


def test_watson_gets_a_skill_for_each_language(tmp_path):
    dataset = dataset_of(("no", "en"), ("never", "en"), ("No", "es"), ("нет", "ru"), ("hayır", "tr"))
    report = write(dataset, "watson", tmp_path / "a.json")
    assert report.paths == tuple(str(tmp_path / f"a{code}.json") for code in ("", ".es", ".ru", ".tr"))
    skills = [read(path)[0] for path in report.paths]
    assert [(skill.language, len(skill.records)) for skill in skills] == [("en", 2), ("es", 1), (None, 1), (None, 1)]
    (tmp_path / "a.es.json").write_text("someone's own")
    with pytest.raises(ConflictError, match=r"a\.es\.json"):
        write(dataset, "watson", tmp_path / "a.json")
    report = write(dataset, "watson-csv", tmp_path / "a.csv")
    assert (report.utterances, report.losses) == (2, {"utterances left out, since a skill has one language (en)": 3})


def test_rasa_has_one_file_and_so_no_text_twice(tmp_path):
    report = write(dataset_of(("no", "en"), ("no", "es")), "rasa", tmp_path / "a.yml")
    assert report.losses == {"repeated utterances left out": 1}
    assert any("en, es" in warning for warning in report.warnings)


def test_a_limit_on_examples_is_for_each_language(tmp_path):
    said = [(f"no {number}", code) for code in ("en", "es") for number in range(2_001)]
    report = write(dataset_of(*said), "dialogflow-es", tmp_path / "a.zip")
    assert report.losses == {"utterances left out, past the limit of 2,000 an intent": 2}
