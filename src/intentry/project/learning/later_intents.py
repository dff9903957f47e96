"""An out-of-scope mark speaks of the intents that there were. A new kind of request is often marked so at first."""

from collections.abc import Sequence

from intentry.core.records import Mark, Record
from intentry.project.opinions import Origin
from intentry.project.workspace import Workspace


def intents_made_since(workspace: Workspace, records: Sequence[Record]) -> dict[int, frozenset[str]]:
    """For each record that is out of scope, by id: the intents that were made after anyone last said so."""
    marked = [record for record in records if record.mark is Mark.OUT_OF_SCOPE]
    if not marked:
        return {}
    log, corpus, state = workspace.store.events, workspace.corpus(), workspace.state()
    chains, made, imported, said = log.undo_chains(), dict[int, int](), dict[int, int](), dict[int, int]()
    inherited = set[int]()
    for event, changes in log.changes_in(["intents", "sources", "marks"]):
        written = {table: [after for _, after in pairs if after] for table, pairs in changes.items()}
        for table, first_seen in (("intents", made), ("sources", imported)):
            for row in written.get(table, ()):
                first_seen.setdefault(row["id"], event)
        if chains.origin(event) == event and chains.stands(event):
            for row in written.get("marks", ()):
                if row["origin"] == Origin.INHERITED:
                    inherited.add(row["utterance_id"])
                elif row["mark"] == Mark.OUT_OF_SCOPE:
                    said[row["utterance_id"]] = event

    ids = [record.id or 0 for record in marked]
    for id_, source in zip(ids, corpus.source_ids[corpus.rows(ids)].tolist(), strict=True):
        if id_ not in said and id_ not in inherited:  # it came with its file
            said[id_] = imported.get(source, 0)
    # A new member of a family says only what was said of the others.
    of_family = {it.family: said[it.id] for it in marked if it.id in said}
    events = [said.get(id_) or of_family.get(it.family, 0) for id_, it in zip(ids, marked, strict=True)]
    since = {
        event: frozenset(intent.name for id_, intent in state.intents.items() if made.get(id_, 0) > event)
        for event in set(events)
    }
    return {id_: since[event] for id_, event in zip(ids, events, strict=True)}
