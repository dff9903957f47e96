"""nginx on loopback, with the manual's configuration and a certificate made for the occasion."""

import re
import socket
import ssl
import subprocess
import time
from pathlib import Path

import httpx

from tests.postgres import free_port

MANUAL = (Path(__file__).parents[2] / "docs" / "teams.md").read_text(encoding="utf-8")
PUBLIC_URL = re.search(r"--public-url (\S+)", MANUAL)[1]
PUBLIC_NAME = httpx.URL(PUBLIC_URL).host

_AROUND = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    {scratch}
    {server}
}}
"""


class Nginx:
    """Only the ports and the certificate's paths differ from the page."""

    def __init__(self, program, openssl, folder, workbench_port):
        self.port, self.certificate = free_port(), folder / "intents.pem"
        key = (
            f"-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout intents.key -out {self.certificate.name}"
        )
        name = f"-subj /CN={PUBLIC_NAME} -addext subjectAltName=DNS:{PUBLIC_NAME}"
        subprocess.run([openssl, *f"req -x509 {key} {name}".split()], cwd=folder, check=True, capture_output=True)
        [server] = re.findall(r"(?s)```nginx\n(.*?)```", MANUAL)
        ours = {"listen 443": f"listen 127.0.0.1:{self.port}", ":8400": f":{workbench_port}", "/etc/ssl": str(folder)}
        for theirs, here in ours.items():
            assert theirs in server
            server = server.replace(theirs, here)
        scratch = " ".join(f"{it}_temp_path {it};" for it in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(_AROUND.format(scratch=scratch, server=server))
        self._process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        while not self._listens():
            assert self._process.poll() is None, "nginx refused the configuration"
            time.sleep(0.02)

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def client(self):
        """It asks for the public URL as a page there would, and checks the certificate."""
        transport = _ToLoopback(self.port, verify=ssl.create_default_context(cafile=self.certificate))
        return httpx.Client(base_url=PUBLIC_URL, transport=transport, headers={"Origin": PUBLIC_URL}, timeout=60)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class _ToLoopback(httpx.HTTPTransport):
    def __init__(self, port, **options):
        super().__init__(**options)
        self._port = port

    def handle_request(self, request):
        url = request.url.copy_with(host="127.0.0.1", port=self._port)
        extensions = request.extensions | {"sni_hostname": PUBLIC_NAME}
        sent = httpx.Request(request.method, url, headers=request.headers, stream=request.stream, extensions=extensions)
        return super().handle_request(sent)
