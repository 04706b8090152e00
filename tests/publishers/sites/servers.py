"""Loopback servers and outside programs for the test sites."""

import json
import os
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import pytest
from selectolax.lexbor import LexborHTMLParser

HERE = Path(__file__).parent
browser = httpx2.Client(trust_env=False, timeout=60, limits=httpx2.Limits(max_keepalive_connections=0))


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


@contextmanager
def serving(respond):
    """`respond(request)` gives a status, a body (bytes, an iterator of them, or anything else as JSON) and headers."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body, headers = respond(Request(self.command, self.path, self.headers, sent))
            if not isinstance(body, Iterator):
                parts = [body if isinstance(body, bytes) else json.dumps(body).encode()]
                body, headers = parts, {"Content-Length": len(parts[0]), **headers}
            self.send_response(status)
            for name, value in {"Connection": "close", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.writelines(body)

        do_GET = do_POST = do_PUT = handle_any

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def running(command, log: Path, ready):
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while not ready():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text(encoding="utf-8")
            time.sleep(0.05)
        yield process
    finally:
        process.terminate()
        process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def program(name):
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return found or pytest.skip(f"{name} is not installed; .ci/integration installs it")


def tool(name):
    folder = os.environ.get("SEOBANDIT_TEST_TOOLS")
    if not folder or not Path(folder, name).exists():
        pytest.skip(f"{name} is not in SEOBANDIT_TEST_TOOLS; `source .ci/integration` installs it")
    return Path(folder, name)


def descriptions_in(html):
    return [tag.attributes["content"] for tag in LexborHTMLParser(html).css('meta[name="description" i]')]


def titles_in(html):
    return [" ".join(tag.text().split()) for tag in LexborHTMLParser(html).css("head title")]


def titles_at(url):
    return titles_in(browser.get(url).raise_for_status().text)


def descriptions_at(url, **headers):
    return descriptions_in(browser.get(url, headers=headers).raise_for_status().text)
