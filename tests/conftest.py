"""Fixtures for what a test may need from outside: public data, a browser, a database server."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import intentry  # noqa: F401  (switches telemetry off before any test imports a runtime)
from intentry.core.progress import Reporter, reporting_to
from tests.postgres import Postgres, find_programs

if "PYTEST_XDIST_WORKER" in os.environ:  # the workers fill the cores, so more threads would only spin
    os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def require(found, what):
    """Skip where something is missing, except in CI, where a skip would hide a hole."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """One cache for the whole run, apart from the user's. Only tests that ask for the large encoder get it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INTENTRY_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("INTENTRY_MULTILINGUAL_ENCODER", "none")
        yield


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("INTENTRY_SHARED", Path(__file__).resolve().parents[2] / "shared"))
    require((folder / "data").is_dir(), "the public data in ../shared or INTENTRY_SHARED")
    return folder


@pytest.fixture(scope="session")
def chromium():
    return require(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium on PATH")


@pytest.fixture(scope="session")
def encoder():
    from intentry.text.encoders.loading import ENGLISH_ENCODER, load_encoder

    return load_encoder(ENGLISH_ENCODER)


@pytest.fixture
def multilingual(monkeypatch):
    """The multilingual encoder, which is then the default for other languages, as it is for users."""
    from intentry.text.encoders.loading import MULTILINGUAL_ENCODER, load_encoder

    monkeypatch.delenv("INTENTRY_MULTILINGUAL_ENCODER")
    return load_encoder(MULTILINGUAL_ENCODER)


@pytest.fixture
def notes():
    """What the user has been told so far."""
    heard, reporter = [], Reporter()
    reporter.note = lambda message, *_, **__: heard.append(message)
    with reporting_to(reporter):
        yield heard


@pytest.fixture(scope="session")
def postgres():
    server = Postgres(require(find_programs(), "PostgreSQL's server programs"))
    yield server
    server.remove()


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """Where a new project can be made: once in a file, once in a database."""
    if request.param == "sqlite":
        return str(tmp_path / "calls.intentry")
    return request.getfixturevalue("postgres").new_database()
