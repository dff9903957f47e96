from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings

LISTS = {"account": {"savings": [], "checking": ["current"]}, "reply": {"yes": [], "no": []}}


def families(*texts):
    preprocessor = Preprocessor.from_settings(TextSettings().with_value_lists(LISTS))
    return len({preprocessor.process(text).family for text in texts})


def test_one_listed_value_folds_but_a_direction_or_a_bare_value_does_not():
    assert families("balance of my savings", "balance of my checking") == 1
    assert families("move it from savings to checking", "move it from savings to current") == 1
    assert families("move it from savings to checking", "move it from checking to savings") == 2
    assert families("yes", "no") == 2
