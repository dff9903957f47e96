"""What holds an utterance outside the tables: the cache, and models."""

import json
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from intentry.core.errors import NotFoundError
from intentry.core.files import cache_beside, cache_folder
from intentry.model.folder import MANIFEST, files_in
from intentry.project.learning.runs import Runs
from intentry.project.workspace import Workspace
from intentry.store.models import ModelTable
from intentry.text.encoders.forgetting import forget_vectors


def clear_cache(workspace: Workspace, erased: Collection[str], surviving: Collection[str]) -> None:
    """The project's own cache keeps only what its surviving texts need. One that others share loses the erased."""
    path = workspace.store.location.path
    own = [cache_beside(path)] if path else []
    for cache in dict.fromkeys([workspace.cache, cache_folder(), *own]):
        if (cache / workspace.id).exists():
            shutil.rmtree(cache / workspace.id)
        if cache in own:
            forget_vectors(cache, surviving, all_but=True)
        else:
            forget_vectors(cache, set(erased).difference(surviving))


def rewrite_old_models(workspace: Workspace) -> None:
    """Version 0.1.0 kept a run's model in the cache, with its words spelt out. Keep it in the project, without them."""
    runs = Runs(workspace)
    for run in (run for run in runs.list() if run.model is None):
        with suppress(NotFoundError), TemporaryDirectory() as folder:
            if json.loads(runs.files(run.id)[MANIFEST])["format_version"] == 1:
                runs.required_detector(run.id).save(folder)
                ModelTable(workspace.store.database).write(run.id, files_in(Path(folder)), keep=run.id)


def runs_since(workspace: Workspace, when: float) -> list[int]:
    """Those whose models are kept, and may have learnt from what was imported then. Oldest first."""
    with_model = set(ModelTable(workspace.store.database).runs_with(MANIFEST))
    in_cache = (workspace.own_cache / "models").exists()
    runs = (run for run in Runs(workspace).list() if run.at >= when)
    return sorted(run.id for run in runs if run.id in with_model or (in_cache and run.model is None))
