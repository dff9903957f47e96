import io
import json
import zipfile

import pytest

from intentry.formats import ReadOptions, read


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a JSON value to a file, and return its path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    return save


@pytest.fixture
def zipped():
    def zipped(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, as_bytes(content))
        return buffer.getvalue()

    return zipped


@pytest.fixture
def load(save):
    """Save a file and read its one dataset."""

    def load(name, content, **options):
        (dataset,) = read(save(name, content), ReadOptions(**options))
        return dataset

    return load


@pytest.fixture
def rows(load):
    """Save a file and read it as (text, label, label…) tuples."""
    return lambda *file, **options: [(each.text, *each.intents) for each in load(*file, **options).records]
