"""Passing a family's labels on to its new members."""

from functools import partial

import numpy as np

from intentry.core.arrays import Bools
from intentry.core.wording import counted
from intentry.project.corpus import Corpus
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.opinions import DRAFT, Label, Opinion, Origin
from intentry.project.state import State
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome


def inherit_labels(workspace: Workspace, source_ids: list[int]) -> Outcome | None:
    """Label the unlabelled utterances of these sources as their families are labelled, in one event."""
    if not workspace.state().labels.effective:
        return None
    corpus = workspace.corpus()
    new = np.isin(corpus.source_ids, source_ids)
    with workspace.acting(key=None, seen=None).action("inherit") as action:
        state = workspace.state()
        edits = OpinionEdits(action, state.labels)
        heirs = new & ~state.labels.decided(corpus)
        voices = ~new & state.labels.decided(corpus)
        by_label: dict[tuple[str, Label], list[int]] = {}
        for family in np.flatnonzero(corpus.per_family(heirs) * corpus.per_family(voices)).tolist():
            if voice := _agreed_label(corpus, state, family, new):
                label = voice[1]
                members = corpus.members(family)
                ids = corpus.ids[members[heirs[members]]].tolist()
                by_label.setdefault(voice, []).extend(
                    id_ for id_ in ids if not label.intents & state.labels.of(id_).refused
                )
        for (author, label), ids in by_label.items():
            edits.by(author, ids, partial(_inheriting, label))
        changed = edits.write()
        outcome = action.done(f"{counted(changed, 'new utterance')} inherited their families' labels.", changed=changed)
    return outcome if changed else None


def _inheriting(label: Label, opinion: Opinion) -> Opinion:
    return opinion.voting(label.intents, True, Origin.INHERITED).marked(label.mark, Origin.INHERITED)


def _agreed_label(corpus: Corpus, state: State, family: int, new: Bools) -> tuple[str, Label] | None:
    """The label that a family's labelled members share, and who gave it, so that it stays theirs to correct.
    A member that was labelled alone does not speak for the rest."""
    members = corpus.members(family)
    labels = {id_: state.labels.of(id_) for id_ in corpus.ids[members].tolist()}
    if by_people := any(label.by_people.decided for label in labels.values()):
        labels = {id_: label.by_people for id_, label in labels.items()}
    decided = [label for label in labels.values() if label.decided]
    if any(label.disputed for label in decided) or len({label.answer for label in decided}) > 1:
        return None
    intents, mark = decided[0].answer
    older = [id_ for id_ in corpus.ids[members[~new[members]]].tolist() if id_ not in state.sample]
    voices = [id_ for id_ in older if labels[id_].decided]
    singled_out = 2 * len(voices) < len(older) and all(_was_read(state, id_) for id_ in voices)
    if not voices or singled_out or any(intents & label.refused for label in labels.values()):
        return None
    speakers = (said for said in state.labels.opinions[voices[0]] if (said[0] != DRAFT) == by_people)
    author, _ = max(speakers, key=lambda said: (said[1].yes == intents, said[1].mark == mark))
    return author, Label(intents, mark=mark)


def _was_read(state: State, utterance_id: int) -> bool:
    opinions = [opinion for _, opinion in state.labels.opinions[utterance_id]]
    return any(Origin.READ in (it.mark_origin, *(vote.origin for vote in it.votes)) for it in opinions)
