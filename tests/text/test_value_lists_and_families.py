import pytest

from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings

LISTS = {"account": {"savings": [], "checking": ["current"]}, "reply": {"yes": [], "no": []}}
OWN = TextSettings(value_lists=LISTS)
A_BOTS = TextSettings().with_value_lists(
    LISTS | {"action": {"open": [], "close": []}, "city": {"Oslo": [], "Rome": []}, "guests": {"2": [], "3": []}}
)


def families(settings, *texts):
    preprocessor = Preprocessor.from_settings(settings)
    return len({preprocessor.process(text).family for text in texts})


def test_one_value_of_an_own_list_folds_but_a_direction_or_a_bare_value_does_not():
    assert families(OWN, "balance of my savings", "balance of my checking") == 1
    assert families(OWN, "move it from savings to checking", "move it from savings to current") == 1
    assert families(OWN, "move it from savings to checking", "move it from checking to savings") == 2
    assert families(OWN, "yes", "no") == 2


def test_requests_that_differ_in_one_word_of_a_bots_list_are_different():
    assert families(A_BOTS, "open my card", "close my card") == 2
    assert families(A_BOTS, "balance of my savings", "balance of my checking") == 2


def test_a_bots_synonyms_places_and_numbers_still_fold():
    assert families(A_BOTS, "balance of my current", "balance of my checking") == 1
    assert families(A_BOTS, "fly to Oslo", "fly to Rome") == 1
    assert families(A_BOTS, "a table for 2", "a table for 3") == 1


def test_a_detector_sees_the_words_of_a_value_that_is_the_request():
    processed = Preprocessor.from_data(Preprocessor.from_settings(A_BOTS).to_data()).process("close it in Rome")
    assert processed.tokens == ("close", "<action>", "it", "in", "<city>")
    assert [(entity.type, entity.value) for entity in processed.entities] == [("action", "close"), ("city", "Rome")]


@pytest.mark.parametrize(
    ("apart", "names"),
    [
        (True, ["action", "account_type", "AccountType", "plan name", "error_code", "state", "capacity", "prepaid"]),
        (False, ["geo-city", "toCity", "fromloc.city_name", "name", "FirstName", "OrderID", "pizza size", "Countries"]),
    ],
)
def test_the_name_of_a_bots_list_decides(apart, names):
    settings = TextSettings().with_value_lists({name: {"a": []} for name in names})
    assert list(settings.values_apart.values()) == [apart] * len(names)


def test_importing_a_bot_again_leaves_a_persons_choice_alone():
    chosen = TextSettings(value_lists=LISTS, values_apart={"account": False})
    assert chosen.with_value_lists(LISTS).values_apart == {"account": False, "reply": True}
