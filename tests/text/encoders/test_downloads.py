"""Against a stand-in for Hugging Face on loopback, in a process of its own since the client reads its address once."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.text.encoders.tiny_bert import write_folder

NAME, COMMIT = "someone/tiny", "c0ffee" * 6 + "0000"
SCRIPT = """
import sys, time
from intentry.core.errors import UnavailableError
from intentry.core.progress import Reporter, reporting_to
from intentry.text.encoders.loading import load_encoder
time.sleep = lambda _: None  # between the client's own retries
reporter = Reporter()
reporter.note = lambda message, *_: print(message)
try:
    with reporting_to(reporter):
        encoder = load_encoder(sys.argv[1])
    print(encoder.revision, encoder.encode(["pay my bill"]).shape)
except UnavailableError as error:
    print(error)
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer()

    def do_GET(self):
        body = self.answer()
        self.wfile.write(body[: len(body) // 2] if self.server.flaky and self.path.endswith("safetensors") else body)

    def answer(self):
        files, path = self.server.files, self.path.partition("?")[0]
        self.server.requests.append(path)
        if "/resolve/" in path:
            body = files[path.split("/", 5)[5]]
        elif "/tree/" in path:
            listing = [{"type": "file", "path": name, "size": len(it), "oid": tag(it)} for name, it in files.items()]
            body = json.dumps(listing).encode()
        else:
            body = json.dumps({"id": NAME, "sha": COMMIT}).encode()
        self.send_response(200)
        for header, value in {"X-Repo-Commit": COMMIT, "ETag": tag(body), "Content-Length": len(body)}.items():
            self.send_header(header, value)
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


def tag(content):
    return hashlib.sha1(content).hexdigest()


@pytest.fixture
def hub(tmp_path):
    write_folder(source := tmp_path / "source")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {it.relative_to(source).as_posix(): it.read_bytes() for it in source.rglob("*.*")}
        server.flaky, server.requests = False, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_that_breaks_off_names_the_ways_out_and_is_finished_next_time(hub, tmp_path):
    def load():
        places = {"HF_HOME": str(tmp_path / "home"), "HF_HUB_CACHE": str(tmp_path / "hub"), "NO_PROXY": "127.0.0.1"}
        environment = os.environ | places | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        return subprocess.check_output([sys.executable, "-c", SCRIPT, NAME], env=environment, text=True).splitlines()

    hub.flaky = True
    announcement, refusal = load()
    assert announcement.startswith(f"Downloading the encoder {NAME} (0 MB)")
    assert refusal.startswith(f"Cannot download the encoder {NAME}")
    assert refusal.endswith("'none' to work on words alone.")
    hub.flaky = False
    assert load() == [announcement, f"{COMMIT} (1, 32)"]
    hub.requests.clear()
    assert (load(), hub.requests) == ([f"{COMMIT} (1, 32)"], [])
