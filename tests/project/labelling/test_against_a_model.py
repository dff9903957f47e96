"""Random work by an editor and two labellers, beside a model made of plain dictionaries."""

import copy
import json
import random
from dataclasses import dataclass, field

import pytest

from intentry import Mark, Project, Record, Selection
from tests.calls import CALLS, add, one, project_with

EDITOR, RULING = "first", "ruling"
OUT = "out of scope"


@dataclass
class Said:
    """One person's view of one utterance."""

    votes: dict = field(default_factory=dict)  # intent -> yes or no
    answered: dict = field(default_factory=dict)  # each intent of their finished answer -> those that existed then
    out: bool = False

    def vote(self, intent, yes):
        self.votes[intent], self.out = yes, self.out and not yes
        if not yes:
            self.answered.pop(intent, None)

    def dismiss(self):
        self.votes, self.answered, self.out = {it: yes for it, yes in self.votes.items() if not yes}, {}, True

    def forget(self, intent):
        self.votes.pop(intent, None)
        self.answered = {it: among - {intent} for it, among in self.answered.items() if it != intent}

    def having(self, yes):
        return {intent for intent, vote in self.votes.items() if vote == yes}


def label_of(people):
    """The intents (or out of scope), the refused ones, and whether people disagree."""
    heard = [people[RULING]] if RULING in people else list(people.values())
    yes, no = ({intent for said in heard for intent in said.having(vote)} for vote in (True, False))
    if any(said.out for said in heard):
        return (set() if yes else {OUT}), no - yes, bool(yes)
    left_out = {it for said in heard for among in said.answered.values() for it in among - said.having(True)}
    contested = yes & no | left_out & {intent for said in heard for intent in said.answered}
    return yes - contested, no - yes, bool(contested)


class Team:
    """Each step changes the project and the model alike, and returns the project's acknowledgement."""

    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        self.rows = {id_: {} for id_ in range(1, len(CALLS) + 1)}  # utterance -> person -> Said
        self.intents, self.made = [], 0

    def labels(self):
        return {id_: label_of(people) for id_, people in self.rows.items()}

    def some(self):
        # The same few rows again and again, so that people meet on them.
        return self.random.sample([1, 2, 6, *list(self.rows)[-2:]], self.random.randint(1, 2))

    def new_intent(self):
        self.made += 1
        self.intents.append(f"intent {self.made}")
        return self.intents[-1]

    def edit(self, id_, person, change):
        people = self.rows[id_]
        unlabelled = not label_of(people)[0] and not label_of(people)[2]
        for name in {person, RULING} if RULING in people and (person == EDITOR or unlabelled) else {person}:
            change(people.setdefault(name, Said()))

    def prevail(self, id_, change):
        if label_of(people := self.rows[id_])[2]:
            persuaded = copy.deepcopy(people)
            for said in persuaded.values():
                change(said)
            yes, no, _ = label_of(persuaded)
            people[RULING] = Said(dict.fromkeys(yes - {OUT}, True) | dict.fromkeys(no, False), out=OUT in yes)

    def decide(self, ids, change):
        for id_ in ids:
            self.edit(id_, EDITOR, change)
            self.prevail(id_, change)

    def finish(self, id_, person, intents):
        answered = {intent for said in self.rows[id_].values() for intent in said.answered}
        shown = label_of(self.rows[id_])[0] - {OUT} - answered

        def change(said):
            said.votes |= dict.fromkeys((shown | said.having(True)) - set(intents), False) | dict.fromkeys(
                intents, True
            )
            said.answered, said.out = dict.fromkeys(intents, frozenset(self.intents)), not intents

        self.edit(id_, person, change)

    def shift(self, ids, source, target):
        def move(said):
            among = said.answered.get(source)
            said.vote(source, False)
            said.vote(target, True)
            said.answered.pop(target, None)
            said.answered |= {target: among | {target}} if among else {}

        for id_ in ids:
            yes, _, disputed = label_of(self.rows[id_])
            holders = [said for said in self.rows[id_].values() if said.votes.get(source)]
            if source in yes or (disputed and holders):
                list(map(move, holders))
                self.prevail(id_, lambda said: (said.vote(source, False), said.vote(target, True)))

    def create(self):
        name, ids = self.new_intent(), self.some()
        self.decide(ids, lambda said: said.vote(name, True))
        return self.project.intents.create(name, one(*ids))

    def judge(self):
        name, ids, yes = self.random.choice(self.intents), self.some(), self.random.random() < 0.6
        self.decide(ids, lambda said: said.vote(name, yes))
        return self.project.labels.judge(name, **{"yes" if yes else "no": one(*ids)})

    def mark(self):
        self.decide(ids := self.some(), Said.dismiss)
        return self.project.labels.mark(one(*ids), Mark.OUT_OF_SCOPE)

    def label_a_family_in_bulk(self):
        name = self.random.choice(self.intents)
        for id_ in (1, 2, 3):
            yes, no, disputed = label_of(self.rows[id_])
            if not (disputed or name in no or OUT in yes):
                self.edit(id_, EDITOR, lambda said: said.vote(name, True))
        return self.project.labels.add(Selection(families=[2]), name)

    def answer(self):
        person, id_ = self.random.choice(["second", "third"]), self.some()[0]
        self.finish(id_, person, intents := self.random.sample(self.intents, self.random.choice([0, 1, 1, 2])))
        labels = self.project.acting(author=person, editor=False).labels
        return labels.answer(one(id_), intents, None if intents else Mark.OUT_OF_SCOPE)

    def settle(self):
        id_, name = self.some()[0], self.random.choice(self.intents)
        shared = any(said.votes or said.out for person, said in self.rows[id_].items() if person != EDITOR)
        if not shared:
            return self.judge()
        self.finish(id_, RULING, [name])
        return self.project.labels.settle(one(id_), [name])

    def remove(self):
        name, ids = self.random.choice(self.intents), self.some()
        for people in map(self.rows.get, ids):
            for said in people.values() if any(name in said.votes for said in people.values()) else ():
                said.forget(name)
        return self.project.labels.remove(one(*ids), name)

    def move(self):
        (source, target), ids = self.random.sample(self.intents, 2), self.some()
        self.shift(ids, source, target)
        return self.project.labels.move(one(*ids), source, target)

    def split(self):
        source, ids = self.random.choice(self.intents), self.some()
        self.shift(ids, source, target := self.new_intent())
        return self.project.intents.split(source, one(*ids), target)

    def merge(self):
        source, target = self.random.sample(self.intents, 2)
        for said in (said for people in self.rows.values() for said in people.values()):
            votes = {said.votes.get(source), said.votes.get(target)}
            if True in votes or votes == {False}:
                if said.votes.get(source) and not said.votes.get(target) and source in said.answered:
                    said.answered[target] = said.answered[source]
                said.votes[target] = True in votes
            elif any({source, target} <= among for among in said.answered.values()):
                said.votes.pop(target, None)
            else:
                said.forget(target)
            said.forget(source)
        self.intents.remove(source)
        return self.project.intents.merge(source, target)

    def delete(self):
        self.intents.remove(name := self.random.choice(self.intents))
        for said in (said for people in self.rows.values() for said in people.values()):
            said.forget(name)
        return self.project.intents.delete(name)

    def import_a_file(self):
        self.made += 1
        text, intents = "request " + "z" * self.made, self.random.sample(self.intents, self.random.randint(0, 1))
        outcome = add(self.project, [Record(text, tuple(intents))], name=f"{self.made}.csv").outcome
        self.rows[self.project.records()[-1].id] = {EDITOR: Said(dict.fromkeys(intents, True))}
        return outcome


def exported(project, path):
    project.export("jsonl", path)
    rows = map(json.loads, path.read_text().splitlines())
    return {
        row["id"]: (
            {OUT} if row.get("mark") == "out_of_scope" else set(row.get("labels", ())),
            set(row.get("refused", ())),
        )
        for row in rows
    }


STEPS = "answer answer answer answer judge judge settle mark label_a_family_in_bulk remove move split merge delete"


@pytest.mark.parametrize("seed", range(4))
def test_the_export_and_every_count_are_the_models(location, tmp_path, seed):
    with project_with(location) as project:
        team, past = Team(project, seed), []
        for _ in range(60):
            step = team.random.choice([*STEPS.split(), "import_a_file", "undo", "undo"])
            before, saved = team.labels(), copy.deepcopy((team.rows, team.intents))
            if step == "undo" and past:
                event, (team.rows, team.intents) = past.pop()
                outcome = project.history.undo(event)
                assert outcome.skipped == 0
            else:
                step = "create" if step == "undo" or len(team.intents) < 3 else step
                outcome = getattr(team, step)()
                past += [(outcome.event, saved)] if outcome.event else []

            after = team.labels()
            assert exported(project, tmp_path / "export.jsonl") == {id_: it[:2] for id_, it in after.items()}, step
            assert project.stats().disputed == sum(disputed for *_, disputed in after.values()), step
            changed = sum(before.get(id_) != after.get(id_) for id_ in before | after)
            if step in ("answer", "settle"):  # an answer that agrees with the label is recorded all the same
                assert changed <= outcome.changed == bool(outcome.event) or outcome.changed == changed, step
            elif step in ("merge", "delete"):
                (gone,) = set(saved[1]) - set(team.intents)
                assert outcome.changed == sum(gone in yes for yes, *_ in before.values()), step
            elif step != "undo":
                assert outcome.changed == changed, step
        last = exported(project, tmp_path / "export.jsonl")
    with Project(location) as reopened:
        assert exported(reopened, tmp_path / "export.jsonl") == last
