import os
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from seobandit.cli import cli
from seobandit.onboarding.document import Answers
from seobandit.onboarding.saving import write_settings
from seobandit.settings.load import load_settings
from seobandit.simulation.standins.analytics import Performance
from seobandit.simulation.standins.google import ACCOUNT, error

SHOP, BLOG = "sc-domain:shop.test", "https://www.blog.test/"
WORDPRESS = ["--wordpress-user", "editor"]


def test_a_newcomer_with_a_key_answers_questions_and_reaches_a_running_test(user):
    shop = user.shop
    shop.add_page("/shoes", "Shoes", "Running shoes.", history_days=30)
    user.download_key()
    answers = ["", "2", "", "seo@example.com", "127.0.0.1", shop.mailbox.port, "none", "", ""]
    output = user.init(types=answers).output
    assert f"1. {shop.site_property}" in output
    assert "seobandit doctor --send-test-email" in output
    assert "FAILED" not in user.call("doctor", "--send-test-email").output
    assert shop.mailbox.messages[0]["To"] == "seo@example.com"
    assert "Added" in user.call("add", shop.url("/shoes"), "-v", "Free delivery on every pair.").output


def test_an_agency_is_asked_for_its_name_and_its_clients_and_offered_the_schedule(user, computer):
    user.download_key()
    email = ["seo@example.com", "mail.test", "", "", "", "weekly"]
    output = user.init(types=["", "", *email, "chef@kunde.test", "DE", "Müller & Söhne", "y"]).stdout
    found = user.settings()
    assert (found.report.agency, found.email.frequency) == ("Müller & Söhne", "weekly")
    assert (found.sites[0].clients, found.sites[0].language) == (["chef@kunde.test"], "de")
    assert "every day at 07:00" in output
    assert "schedule --install" not in output
    assert computer.active


def test_the_mail_server_can_be_left_for_later(user):
    user.download_key()
    output = user.init(types=["", "", "seo@example.com", "", "", "Ours", "n"]).output
    assert "add [email] to the settings" in output
    assert (user.settings().email, user.settings().report.agency) == (None, "Ours")


def test_the_schedule_is_installed_only_if_a_person_agrees(user, computer):
    assert "schedule --install" in user.init(types=["", SHOP, "", "", "", "", "n"]).stdout
    user.config.unlink()
    user.monkeypatch.setattr("seobandit.cli.onboarding._in_terminal", lambda: False)
    assert CliRunner().invoke(cli, ["init"], input=f"\n{SHOP}" + "\n" * 20).exit_code == 0
    assert not computer.calls


def test_a_schedule_that_cannot_be_installed_leaves_the_settings_written(user, computer):
    computer.failing = "systemctl"
    assert "could not be set up" in user.init(types=["", SHOP]).stdout
    assert user.settings().sites[0].property == SHOP


@pytest.mark.parametrize(
    "text",
    [
        'sites = [{property = "sc-domain:a.test"}] # mine',
        '[[sites]] # mine\nproperty = "sc-domain:a.test"\n[sites.publisher]\nkind = "file"\n',
        '[[sites]] # mine\nproperty = "sc-domain:a.test"\n[tests]\n[[sites]]\nproperty = "sc-domain:b.test"\n',
        '[[sites]] # mine\nproperty = "sc-domain:a.test"\n[report]\n[sites.headers]\nA = "b"\n',
        'report.templates = "x"\nsites = [\n  {property = "sc-domain:a.test"}, # mine\n]\n',
    ],
)
def test_a_site_is_added_however_the_others_are_written(user, text):
    user.config.write_text(text, encoding="utf-8")
    before = user.settings().sites
    user.call("init", "--property", BLOG, "--publisher", "file", "--file-path", "blog.json", "--agency", "Ours")
    *others, added = user.settings().sites
    assert (others, added.publisher.path.name, user.settings().report.agency) == (before, "blog.json", "Ours")
    assert "# mine" in user.config.read_text(encoding="utf-8")


def test_with_flags_and_no_terminal_nothing_is_asked(user):
    user.download_key()
    mail = ["--email-to", "a@example.com; b@example.com", "--smtp-host", "mail.test", "--smtp-port", "465"]
    output = user.init("--property", user.shop.site_property, "--file-path", "out/d.json", *mail).output
    assert "?" not in output
    found = user.settings()
    assert found.sites[0].publisher.path == user.folder / "out/d.json"
    assert (found.email.to, found.email.security) == (["a@example.com", "b@example.com"], "ssl")
    assert not (user.folder / ".env").exists()


def test_answers_can_be_piped_in_and_the_rest_take_their_defaults(user):
    assert CliRunner().invoke(cli, ["init"], input=f"\n{SHOP}\n").exit_code == 0
    assert user.written()["sites"] == [{"property": SHOP, "publisher": {"kind": "manual"}}]


def test_with_several_properties_and_nobody_to_ask_it_lists_them_and_names_the_flag(user):
    user.download_key()
    user.google.properties[SHOP] = Performance()
    output = user.init(exit_code=2).output
    assert SHOP in output
    assert "--property is missing" in output
    assert not user.config.exists()


def test_a_bare_domain_becomes_the_property_that_the_account_has(user):
    user.download_key()
    user.google.properties[BLOG] = Performance()
    user.init("--property", "Blog.test")
    assert user.settings().sites[0].property == BLOG


def test_a_wrong_answer_is_asked_again(user):
    user.download_key()
    output = user.init(types=["shop", "1", "drupal", "", "not an address", ""]).output
    assert all(words in output for words in ("is not a property", "Choose from", "not one email address"))
    assert user.settings().sites[0].property == user.shop.site_property


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--publisher", "wordpress"], "--wordpress-user is missing"),
        (["--wordpress-url", "http://shop.test", *WORDPRESS], "must start with https://"),
        (["--publisher", "file", *WORDPRESS], "does not go with"),
        (["--shopify-shop", "shop.test"], "myshopify.com"),
        (["--cloudflare-account-id", "mine"], "32 digits"),
        (["--smtp-host", "mail.test"], "--email-to is missing"),
        (["--email-to", "a@b.test", "--smtp-host", "mail.test:587"], "no port"),
        (["--email-to", "a@b.test", "--smtp-host", "mail.test", "--smtp-port", "x"], "--smtp-port"),
        (["--database", "postgresql://me:hunter2@db/seo"], "PGPASSWORD"),
        (["--database", "seo.db"], "sqlite:///"),
        (["--language", "it"], "'en', 'de', 'fr' or 'es'"),
        (["--email-to", "a@b.test", "--smtp-host", "mail.test", "--email-frequency", "hourly"], "'weekly'"),
        (["--file-path", "\udcff"], "Nothing was written"),
    ],
)
def test_a_wrong_flag_is_named_and_nothing_is_written(user, flags, cause):
    output = user.init("--property", SHOP, *flags, exit_code=2).output
    assert cause in output
    assert "hunter2" not in output
    assert not list(user.folder.iterdir())


def test_when_google_is_down_the_settings_are_still_written(user):
    user.download_key()
    user.google.outages["sites"] = error(503, "backendError", "Down")
    assert "fault of its own" in user.init(types=[SHOP, "", ""]).stdout
    assert user.settings().sites[0].property == SHOP


def test_a_silent_google_is_not_waited_for(user, monkeypatch):
    monkeypatch.setattr("seobandit.onboarding.account.GOOGLE_SECONDS", 0.05)
    user.download_key()
    user.google.seconds["sites"] = 1
    assert "did not answer" in user.init("--property", SHOP).stdout


def test_a_service_account_that_is_not_yet_added_is_named_in_the_next_steps(user):
    user.download_key()
    assert f"must add {ACCOUNT}" in user.init("--property", SHOP).stdout


def test_a_stand_ins_key_is_never_sent_to_google(user):
    user.download_key()
    assert "--api-endpoint" in user.call("init", "--property", SHOP, exit_code=2).output


def test_between_two_keys_it_does_not_guess(user):
    user.download_key("a.json")
    user.download_key("b.json")
    assert "--credentials is missing" in user.init("--property", SHOP, exit_code=2).output
    user.init(types=["2", "", "", ""])
    assert user.settings().google.credentials.name == "b.json"


def test_an_oauth_client_in_the_folder_leads_to_the_sign_in(user):
    user.download_client()
    user.init(types=["", "", "", ""])
    assert user.settings().google.credentials.name == "google-token.json"
    assert user.settings().sites[0].property == user.shop.site_property


def test_a_second_site_can_sign_in_with_another_account_and_the_first_token_stays(user):
    user.download_client()
    user.init(types=["", "", "", ""])
    first = (user.folder / "google-token.json").read_bytes()
    user.init(types=["2", "y", SHOP, ""])
    assert user.settings().sites[1].credentials.read_bytes() != first
    assert user.settings().google.credentials.read_bytes() == first


def test_with_nobody_to_ask_no_browser_opens_and_login_comes_next(user, browser):
    user.download_client()
    assert "seobandit login client_secret_123.json" in user.init("--property", user.shop.site_property).stdout
    assert not browser
    assert "seobandit doctor" in user.call("login").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
def test_a_second_site_is_appended_whatever_saved_the_file(user, encoding):
    text = f'# Café Müller à Genève\r\n[[sites]]\r\nproperty = "{SHOP}"\r\n[tests]\r\ndeadline_weeks = 9 # no line end'
    before = ("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding)
    user.config.write_bytes(before)
    user.call("init", "--property", BLOG, "--wordpress-user", "Zoë 日本")
    after = user.config.read_bytes().decode()
    assert all(line in after for line in text.split("\r\n"))
    assert "\n" not in after.replace("\r\n", "")
    first, second = user.settings().sites
    assert (first.property, second.publisher.username) == (SHOP, "Zoë 日本")


def test_a_second_site_can_have_credentials_of_its_own(user):
    first = user.download_key()
    user.init("--property", SHOP, "--publisher", "file")
    second = user.download_key("client.json")
    user.init("--property", user.shop.site_property, "--credentials", f'"{second}"', "--publisher", "file")
    found = user.settings()
    assert [found.credentials_for(site) for site in found.sites] == [first, second]
    files = [(site.publisher.path, site.publisher.titles, site.publisher.originals) for site in found.sites]
    assert len({file for own in files for file in own}) == 6


def test_a_new_file_publisher_fits_the_manuals_recipes_so_the_owners_edit_wins(user):
    user.download_key()
    user.shop.add_page("/shoes", "Shoes", "Ours.", history_days=1)
    assert "originals.json" in user.init("--property", user.shop.site_property, "--publisher", "file").output
    user.call("add", user.shop.url("/shoes"), "-t", "Red shoes", "-v", "Tested.")
    user.call("stop", "shoes", "--keep", "A")
    assert (user.shop.site.title("/shoes"), user.shop.site.description("/shoes")) == ("Red shoes", "Tested.")
    user.shop.site.pages["/shoes"].description = "Edited."
    assert user.shop.site.description("/shoes") == "Edited."


@pytest.mark.parametrize(
    ("sites", "flags", "cause"),
    [
        (f'[[sites]]\nproperty = "{BLOG}"', [], "already"),
        (f'[[sites]]\nproperty = "{SHOP}"', ["--agency", "\udcff"], "Nothing was written"),
        (f'[report]\nagency = "Ours"\n[[sites]]\nproperty = "{SHOP}"', ["--agency", "Theirs"], "init only adds"),
        (f'[[sites]]\nproperty = "{SHOP}"', ["--database", "sqlite:///other.db"], "init only adds"),
        ("not settings", [], "not valid TOML"),
    ],
)
def test_a_file_that_cannot_take_the_site_stays_as_it_was(user, sites, flags, cause):
    user.config.write_bytes(sites.encode())
    assert cause in user.call("init", "--property", BLOG, *WORDPRESS, *flags, exit_code=2).output
    assert user.config.read_bytes() == sites.encode()
    assert not (user.folder / ".env").exists()


def test_secrets_go_to_a_private_env_file_and_each_site_keeps_its_own(user):
    env = user.folder / ".env"
    env.write_bytes(b"OTHER=kept")
    env.chmod(0o644)
    passwords = {SHOP: "abcd 'ef' #${HOME}\\", BLOG: "zweites Paßwort"}
    flags = ["--credentials", "key.json", *WORDPRESS]
    for name, password in passwords.items():
        assert password not in user.init("--property", name, *flags, types=["", password, ""]).output
    assert {site.property: os.environ[site.publisher.password_env] for site in user.settings().sites} == passwords
    assert env.read_bytes().startswith(b"OTHER=kept\n")
    assert "abcd" not in user.config.read_text(encoding="utf-8")
    assert os.name != "posix" or env.stat().st_mode & 0o777 == 0o600


def test_a_secret_that_nobody_typed_gets_a_line_to_fill_in(user):
    assert "after SHOPIFY_TOKEN=" in user.init("--property", SHOP, "--shopify-shop", "x.myshopify.com").stdout
    assert (user.folder / ".env").read_bytes() == b"SHOPIFY_TOKEN=''\n"


def test_paths_lead_to_the_same_files_from_settings_in_another_folder(user):
    key = user.download_key()
    flags = ["--config", "deep/er/my.toml", "--credentials", key.name, "--file-path", "d.json"]
    assert "--config deep/er/my.toml" in user.init("--property", SHOP, *flags).stdout
    found = load_settings(user.folder / "deep/er/my.toml")
    assert (found.google.credentials, found.sites[0].publisher.path) == (key, user.folder / "d.json")


TYPED = st.text(min_size=1).filter(lambda text: "\xa0" not in text)  # a no-break space is read as a space
TEXT = TYPED.map(lambda text: f"a{text}z") | st.just('C:\\Users\\new\\"x"\n[email] {{ 1 }}')


@settings(derandomize=True, deadline=None, max_examples=40)
@given(TEXT, TEXT.filter(str.isprintable))
def test_any_typed_text_is_read_back_as_it_was_typed(text, password):
    with TemporaryDirectory() as folder, mock.patch.dict(os.environ):
        path = Path(folder, "seobandit.toml")
        for name, secrets in ((SHOP, {}), (BLOG, {"TYPED": password})):
            site = {"property": name, "publisher": {"kind": "wordpress", "url": BLOG, "username": text}}
            write_settings(path, Answers(site), secrets)
        assert [site.publisher.username for site in load_settings(path).sites] == [text, text]
        assert "email" not in tomllib.loads(path.read_text(encoding="utf-8"))
        assert os.environ["TYPED"] == password
