"""Random sequences of label, move, merge, split, delete, regroup and undo, beside plain dictionaries."""

import copy
import tempfile
from dataclasses import replace
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from intentry import Project
from intentry.project.selection import Selection
from intentry.project.workspace import TEXT_SETTING
from tests.calls import CALLS, one, project_with

IDS = range(1, len(CALLS) + 1)
utterances = st.lists(st.sampled_from(IDS), min_size=1, max_size=4, unique=True)
picks = st.integers(0, 100)
with_an_intent = precondition(lambda self: self.votes)
with_two_intents = precondition(lambda self: len(self.votes) > 1)


class Labelling(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name) / "calls.intentry"
        self.project = project_with(self.path)
        self.votes = {}  # intent -> utterance -> yes or no
        self.past, self.made = [], 0

    def teardown(self):
        with Project(self.path) as reopened:
            self.agrees(reopened)
        self.project.close()
        self.folder.cleanup()

    def pick(self, number, but=None):
        names = [name for name in self.votes if name != but]
        return names[number % len(names)]

    def did(self, outcome):
        if outcome.event:
            self.past.append((outcome.event, copy.deepcopy(self.votes)))

    def new_name(self):
        self.made += 1
        return f"intent {self.made}"

    @initialize(ids=utterances)
    def begin(self, ids):
        self.create(ids)

    @rule(ids=utterances)
    def create(self, ids):
        self.did(self.project.intents.create(name := self.new_name(), one(*ids)))
        self.votes[name] = dict.fromkeys(ids, True)

    @with_an_intent
    @rule(ids=utterances, intent=picks, yes=st.booleans())
    def judge(self, ids, intent, yes):
        name = self.pick(intent)
        self.did(self.project.labels.judge(name, **{"yes" if yes else "no": one(*ids)}))
        self.votes[name] |= dict.fromkeys(ids, yes)

    @with_an_intent
    @rule(member=st.sampled_from(IDS), intent=picks)
    def label_a_family_in_bulk(self, member, intent):
        name, family_of = self.pick(intent), {record.id: record.family for record in self.project.records()}
        self.did(self.project.labels.add(Selection(families=[member]), name))
        for id_ in IDS:
            if family_of[id_] == family_of[member]:
                self.votes[name].setdefault(id_, True)

    @with_an_intent
    @rule(ids=utterances, intent=picks)
    def remove(self, ids, intent):
        name = self.pick(intent)
        self.did(self.project.labels.remove(one(*ids), name))
        self.votes[name] = {id_: yes for id_, yes in self.votes[name].items() if id_ not in ids}

    def shift(self, ids, source, target):
        for id_ in ids:
            if self.votes[source].get(id_):
                self.votes[source][id_], self.votes[target][id_] = False, True

    @with_two_intents
    @rule(ids=utterances, first=picks, second=picks)
    def move(self, ids, first, second):
        target = self.pick(second, but=(source := self.pick(first)))
        self.did(self.project.labels.move(one(*ids), source, target))
        self.shift(ids, source, target)

    @with_an_intent
    @rule(ids=utterances, intent=picks)
    def split(self, ids, intent):
        source, target = self.pick(intent), self.new_name()
        self.did(self.project.intents.split(source, one(*ids), target))
        self.votes[target] = {}
        self.shift(ids, source, target)

    @with_two_intents
    @rule(first=picks, second=picks)
    def merge(self, first, second):
        target = self.pick(second, but=(source := self.pick(first)))
        self.did(self.project.intents.merge(source, target))
        both = self.votes.pop(source), self.votes[target]
        said = {id_: {votes.get(id_) for votes in both} for id_ in IDS}
        self.votes[target] = {id_: True in it for id_, it in said.items() if True in it or it == {False}}

    @with_an_intent
    @rule(intent=picks)
    def delete(self, intent):
        self.did(self.project.intents.delete(name := self.pick(intent)))
        del self.votes[name]

    @rule(language=st.sampled_from(["en", "de"]))
    def regroup(self, language):
        with self.project.workspace.action("rules") as action:
            action.set(TEXT_SETTING, replace(self.project.workspace.text_settings(), language=language).to_data())
            self.did(action.done("Regrouped."))

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        event, self.votes = self.past.pop()
        assert self.project.history.undo(event).skipped == 0

    @invariant()
    def agrees(self, project=None):
        project = project or self.project
        found = {intent.name: {} for intent in project.intents.all()}
        for record in project.records():
            for name in (*record.intents, *record.refused):
                found[name][record.id] = name in record.intents
        assert found == self.votes


TestLabelling = Labelling.TestCase
TestLabelling.settings = settings(max_examples=20, stateful_step_count=25)
