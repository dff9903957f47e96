"""Keeping erased requests out of later imports."""

from collections import Counter
from dataclasses import replace

from intentry.core.hashes import short_hash
from intentry.core.records import SERVER_LOG, Dataset
from intentry.project.workspace import Workspace
from intentry.store.erasing import erased_log_keys


def without_erased(workspace: Workspace, dataset: Dataset) -> Dataset:
    """A server's log is imported again and again, and would bring back the requests that were erased."""
    if dataset.format != SERVER_LOG or not (erased := erased_log_keys(workspace.store.database)):
        return dataset
    kept = [record for record in dataset.records if short_hash(record.external_id or "") not in erased]
    skipped = dataset.skipped + Counter({"erased request": len(dataset.records) - len(kept)})
    return replace(dataset, records=kept, skipped=skipped)
