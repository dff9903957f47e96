"""The demo: a project on the bundled sample of calls, clustered and ready to tidy."""

from importlib.resources import as_file, files
from pathlib import Path

from intentry.core.errors import ConflictError
from intentry.project.project import Project

_INSTRUCTIONS = """\
These are calls to an imaginary gas and electricity company. They are model-written, as is this guide’s text.

- Label what the caller asks for, not what the agent does about it.
- Safety comes first: a caller who may have smelled gas is reporting a leak, whatever else they ask for.
- Out of scope is for calls that were meant for someone else."""


def build_demo(path: str | Path) -> Project:
    """Make a project from the sample. The caller closes it."""
    if Path(path).exists():
        raise ConflictError(f"{path} already exists. Open it with `intentry open`, or choose another place.")
    project = Project(path, create=True, author="demo", tool="demo")
    try:
        with as_file(files("intentry.project") / "sample_data" / "calls.csv") as sample:
            project.import_files(sample, language="en")
        project.intents.set_instructions(_INSTRUCTIONS)
        project.discover()
        project.trends.prepare()
    except BaseException:
        project.workspace.store.abandon(even_with_work=True)  # half a demo would be taken for a whole one next time
        raise
    return project
