"""A workbench served from a thread, and the pages that are open on it."""

import threading

from playwright.sync_api import expect

from benchmarks.browser import VIEWPORT
from intentry.web.running import listen, make_server, url_of
from intentry.web.security import Address
from intentry.web.workbench import workbench_app

PATIENCE_MILLISECONDS = 45_000  # only a failing test waits this long


class Server:
    """Can be stopped and started again at the same address, on the same project or another."""

    def __init__(self, project):
        self.port = 0
        self.start(project)

    def start(self, project):
        listener = listen("127.0.0.1", self.port)
        self.url, self.port = url_of(listener), listener.getsockname()[1]
        self._server = make_server(workbench_app(project, Address()))
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


class Visitor:
    """One browser profile. It notes every console error, and every request that leaves the server."""

    def __init__(self, browser, url, **options):
        self.context = browser.new_context(base_url=url, viewport=VIEWPORT, **options)
        self.context.set_default_timeout(PATIENCE_MILLISECONDS)
        expect.set_options(timeout=PATIENCE_MILLISECONDS)
        self._faults, self._allowed = [], []
        self.context.on("console", lambda message: message.type == "error" and self._faults.append(message.text))
        self.context.on("weberror", lambda failure: self._faults.append(str(failure.error)))
        self.context.on("request", lambda request: url in request.url or self._faults.append(f"Asked {request.url}"))

    def open(self, path):
        page = self.context.new_page()
        page.goto(path)
        return page

    def allow(self, *words):
        """The browser logs each failed request, also those that a test brings about."""
        self._allowed += words

    def leave(self):
        self.context.close()
        unexpected = [fault for fault in self._faults if not any(word in fault for word in self._allowed)]
        assert not unexpected, unexpected


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def saved(page):
    expect(page.get_by_text("All changes saved")).to_be_visible()


def confirm(page, words):
    """A bulk dialog takes Enter once its doubtful members are on screen."""
    expect(page.get_by_role("dialog").get_by_role("button", name=words)).to_be_enabled()
    page.keyboard.press("Enter")
    saved(page)


def pick(page, words):
    page.get_by_role("dialog").get_by_role("combobox").fill(words)
    page.keyboard.press("Enter")
