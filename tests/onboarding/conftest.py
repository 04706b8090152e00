"""A newcomer in an empty folder, who can reach nothing but the stand-ins."""

import os
import socket
import tomllib
from unittest import mock

import httpx2
import pytest
from click.testing import CliRunner

from seobandit.cli import cli
from seobandit.settings.load import load_settings


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    look_up, strays = socket.getaddrinfo, []

    def guarded(host, *args, **options):
        if host not in ("127.0.0.1", "localhost"):
            strays.append(host)
            raise OSError("tests stay on loopback")
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    kept = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with mock.patch.dict(os.environ, kept, clear=True):  # loading .env fills it
        yield
    assert not strays


@pytest.fixture(autouse=True)
def browser(monkeypatch):
    """Follows Google's redirect back to seobandit. `visits` holds what was opened."""
    visits = []

    def visit(url):
        visits.append(url)
        httpx2.get(url, follow_redirects=True, verify=False)  # plain http; loading certificates is slow

    monkeypatch.setattr("webbrowser.open", visit)
    return visits


class Newcomer:
    def __init__(self, shop, monkeypatch):
        self.shop, self.google, self.folder, self.monkeypatch = shop, shop.google, shop.folder, monkeypatch
        self.config = self.folder / "seobandit.toml"
        self.endpoint = ["--api-endpoint", f"{shop.google.origin}/"]

    def call(self, *args, exit_code=0, types=None):
        """With `types`, there is a terminal, and these are the answers. Enter is pressed for the rest."""
        self.monkeypatch.setattr("seobandit.cli.onboarding._in_terminal", lambda: types is not None)
        typed = "".join(f"{answer}\n" for answer in types or ()) + "\n" * 10 * (types is not None)
        with mock.patch.dict(os.environ):
            result = CliRunner().invoke(cli, list(map(str, args)), input=typed)
        assert result.exit_code == exit_code, result.output
        return result

    def init(self, *args, **options):
        return self.call("init", *self.endpoint, *args, **options)

    def login(self, *args, **options):
        return self.call("login", *self.endpoint, *args, **options)

    def download_key(self, name="my-project-4f2a.json"):
        self.google.write_key(self.folder / name)
        return self.folder / name

    def download_client(self, name="client_secret_123.json"):
        self.google.write_oauth_client(self.folder / name)
        return self.folder / name

    def settings(self):
        return load_settings(self.config)

    def written(self):
        return tomllib.loads(self.config.read_text(encoding="utf-8"))


@pytest.fixture
def user(shop, monkeypatch, computer):
    monkeypatch.chdir(shop.folder)
    return Newcomer(shop, monkeypatch)
