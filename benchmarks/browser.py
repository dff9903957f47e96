"""The real workbench in a real browser, for the scripts and tests that need one."""

import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

VIEWPORT = {"width": 1280, "height": 800}


@contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        raise SystemExit("This needs Chromium on PATH.")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser


@contextmanager
def workbench(*arguments: object) -> Iterator[str]:
    """Run `intentry open …` or `intentry demo …` on a free port, and yield its URL. It ends as by Ctrl-C."""
    command = [Path(sys.executable).with_name("intentry"), *map(str, arguments), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())
            if url is None:
                raise RuntimeError("The workbench did not start. Its error is above.")
            yield url[0]
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.wait(30)
            finally:
                server.kill()


def press(page: Page, keys: str) -> None:
    """Press keys one after the other: "g e", or "j x Enter"."""
    for key in keys.split():
        page.keyboard.press(key)
