import shutil

import pytest
from fastapi.testclient import TestClient

from benchmarks import browser as browsing
from intentry import Project, Record
from intentry.core.records import Dataset
from intentry.web.security import Address
from intentry.web.workbench import workbench_app
from tests.begun.project import build_begun
from tests.web.driving import Server, Visitor


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.intentry"
    build_begun(path)
    return path


@pytest.fixture
def project(demo_file, tmp_path):
    with Project(shutil.copy(demo_file, tmp_path), author="tester") as copy:
        yield copy


@pytest.fixture
def small_project(tmp_path):
    """Two intents and some unlabelled calls. It needs no encoder."""
    things = ["bill", "balance", "invoice", "fee", "charge", "rent", "loan", "fine", "tax", "premium"]
    records = [Record(f"pay my {thing}", ("pay",)) for thing in things]
    records += [Record(f"cancel the {thing}", ("cancel",)) for thing in things]
    records += [Record(f"explain this {thing}") for thing in things]
    with Project(tmp_path / "small.intentry", create=True, author="tester") as small:
        small.import_datasets([Dataset(name="calls.csv", format="csv", records=records)], language="en")
        small.discover(encoder="none")
        yield small


@pytest.fixture
def client(small_project):
    with TestClient(workbench_app(small_project, Address()), base_url="http://localhost") as opened:
        yield opened


@pytest.fixture(scope="module")
def browser(chromium):
    # Not for the whole session: Playwright keeps an event loop running, and other tests start their own.
    with browsing.chromium() as launched:
        yield launched


@pytest.fixture
def server(project):
    running = Server(project)
    yield running
    running.stop()


@pytest.fixture
def visitor(browser, server):
    visiting = Visitor(browser, server.url)
    yield visiting
    visiting.leave()
