import json
import os
import re
import socket
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest

from seobandit.onboarding.login import Browser, save_sign_in
from seobandit.simulation.standins.analytics import Performance
from seobandit.simulation.standins.google import ACCESS, READ_ONLY, error
from seobandit.simulation.standins.server import json_response


@pytest.fixture
def token(user):
    user.download_client()
    return user.folder / "google-token.json"


def test_login_before_any_settings_saves_a_token_that_init_finds(user, token, browser):
    output = user.login().stdout
    assert user.shop.site_property in output
    assert "`seobandit init`" in output
    assert dict(parse_qsl(urlsplit(browser[0]).query))["scope"] == READ_ONLY
    assert "OAUTHLIB_INSECURE_TRANSPORT" not in os.environ
    user.init()
    assert user.settings().google.credentials == token


@pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes")
def test_the_token_is_private_whatever_the_umask_or_the_file_it_replaces(user, token):
    umask = os.umask(0)
    try:
        for _ in range(2):
            user.login()
            assert token.stat().st_mode & 0o777 == 0o600
            token.chmod(0o666)
    finally:
        os.umask(umask)


def test_signing_in_again_needs_no_client_file(user, token):
    user.login()
    first = token.read_bytes()
    (user.folder / "client_secret_123.json").unlink()
    user.login()
    assert token.read_bytes() != first


def test_a_key_or_any_other_file_is_never_overwritten(user, token, browser):
    key = user.download_key()
    user.init()
    for path, flags in ((key, []), (key, ["--out", key]), (user.config, ["--out", user.config])):
        before = path.read_bytes()
        assert "never overwritten" in user.login(*flags, exit_code=2).output
        assert path.read_bytes() == before
    assert not browser


def test_a_site_with_its_own_credentials_gets_its_own_token(user, token):
    user.download_key()
    user.init("--property", "sc-domain:first.test")
    steps = user.init("--property", user.shop.site_property, "--credentials", "client_secret_123.json").stdout
    user.call(*re.search(r"seobandit (login .*)", steps)[1].split())
    assert user.settings().sites[1].credentials == token
    assert "refresh_token" in json.loads(token.read_bytes())


def test_replacing_a_token_that_several_sites_share_is_announced(user, token):
    user.login()
    user.google.properties["sc-domain:second.test"] = Performance()
    for name in user.google.properties:
        user.init("--property", name)
    assert "replaces the sign-in of 2 sites" in user.call("login", "--site", "second").stderr


def test_stray_requests_to_the_port_do_not_end_the_sign_in(user, token, monkeypatch):
    def busy_browser(url):
        back = dict(parse_qsl(urlsplit(url).query))["redirect_uri"]
        with socket.create_connection(("127.0.0.1", urlsplit(back).port)), httpx2.Client() as client:
            client.get(f"{back}favicon.ico")
            client.get(f"{back}?code=stale&state=another")
            client.get(url, follow_redirects=True)

    monkeypatch.setattr("webbrowser.open", busy_browser)
    user.login("--timeout", "20")
    assert token.exists()


def test_with_no_browser_the_last_address_is_pasted(user, token, browser):
    told, pasted = [], []

    def paste():
        pasted.append(httpx2.get(re.search(r"http\S+", told[0])[0]).headers["location"] if pasted else "4/code")
        return pasted[-1]

    save_sign_in(user.folder / "client_secret_123.json", token, Browser(told.append, paste=paste))
    assert "That is not the address" in told[-1]
    assert token.exists()
    assert "Paste it here" in user.login("--no-browser", exit_code=1).output
    assert not browser


def test_a_browser_that_never_comes_back_ends_the_wait(user, token, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: False)
    assert "did not come back" in user.login("--timeout", "1", exit_code=1).output
    assert not token.exists()


@pytest.mark.parametrize(
    ("refusal", "fix"), [("access_denied", "test users"), ("admin_policy_enforced", "administrator")]
)
def test_a_refusal_is_explained_and_the_old_token_stays(user, token, refusal, fix):
    user.login()
    before = token.read_bytes()
    user.google.consent_error = refusal
    assert fix in user.login(exit_code=1).output.split("Error:")[1]
    assert token.read_bytes() == before


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (json_response({"error": "invalid_client"}, 401), "Desktop app"),
        (json_response(ACCESS | {"scope": "openid", "refresh_token": "x"}), "unticked"),
        (json_response(ACCESS), "an hour only"),
        (json_response({}, 502), "did not finish"),
    ],
)
def test_a_token_that_would_not_work_is_not_saved(user, token, answer, cause):
    user.google.faults["token"] = [answer]
    assert cause in user.login(exit_code=1).output
    assert not token.exists()


def test_an_app_left_in_testing_is_pointed_out_at_once_and_by_doctor(user, token):
    user.google.app_in_testing = True
    assert "ends this sign-in on 12 Oct 2026" in user.login().output
    user.init()
    assert "ends this sign-in on 12 Oct 2026" in user.call("doctor").output


def test_an_api_that_is_not_enabled_is_explained_and_the_token_kept(user, token):
    user.google.outages["sites"] = error(403, "accessNotConfigured", "API has not been used in project 1")
    assert "not enabled" in user.login(exit_code=1).output
    assert token.exists()


def test_a_domain_property_in_the_settings_is_told_from_the_accounts_url_prefix(user, token):
    user.google.properties["https://www.shop.test/"] = Performance()
    user.init("--property", "sc-domain:shop.test")
    assert 'property = "https://www.shop.test/"' in user.call("login", exit_code=1).output


def test_a_stand_ins_token_is_never_sent_to_google(user, token):
    assert "--api-endpoint" in user.call("login", exit_code=1).output


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"web": {}}', "Web application"),
        ('{"private_key": ""}', "needs no login"),
        ('{"installed": {"client_id": "1"}}', "no client secret"),
        ('{"installed": []}', "not an OAuth client"),
        ("<html>", "not an OAuth client"),
    ],
)
def test_the_wrong_download_is_named(user, content, cause):
    (user.folder / "download.json").write_text(content, encoding="utf-8")
    assert cause in user.login("download.json", exit_code=2).output


def test_with_no_client_it_says_where_to_get_one(user):
    assert "Desktop app" in user.login(exit_code=2).output
