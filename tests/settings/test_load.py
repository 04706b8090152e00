from datetime import time

import pytest

from seobandit.basics.errors import UserError
from seobandit.settings.load import load_settings
from seobandit.settings.secrets import secret

SITE = '[[sites]]\nproperty = "sc-domain:example.com"\n'


def load(folder, text, encoding="utf-8"):
    (folder / "seobandit.toml").write_text(text, encoding=encoding)
    return load_settings(folder / "seobandit.toml")


def test_one_site_is_enough_and_paths_are_beside_the_file(tmp_path):
    settings = load(tmp_path, SITE)
    assert settings.sites[0].publisher.kind == "manual"
    assert settings.google.credentials == tmp_path / "service-account.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_the_same_however_notepad_saved_it(tmp_path, encoding):
    assert load(tmp_path, f'[report]\nagency = "Büro Süd"\n{SITE}', encoding).report.agency == "Büro Süd"


def test_what_people_type_is_understood(tmp_path):
    text = '[schedule]\ntime = "7:30"\n[[sites]]\nproperty = "\u200eHTTPS://Example.com"\nclients = "a@example.com"'
    settings = load(tmp_path, text)
    assert settings.schedule.at == time(7, 30)
    assert (settings.sites[0].property, settings.sites[0].clients) == ("https://example.com/", ["a@example.com"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{SITE}publsher = 1", "Did you mean `publisher`"),
        (f"[emial]\n{SITE}", "Did you mean `email`"),
        (f'{SITE}publisher = {{ kind = "file", pth = "x" }}', "Did you mean `path`"),
        (f'{SITE}publisher = {{ kind = "wordpres" }}', "wordpress"),
        (f'[email]\npassword = "hunter2"\n{SITE}', "secrets stay out"),
        (f'[email]\nhost = "h"\nfrom = "a@b.example"\nto = "a@b.example, c@d.example"\n{SITE}', "not one email"),
        ('[[sites]]\nproperty = "example.com"', "sc-domain:example.com"),
        ('[sites]\nproperty = "sc-domain:example.com"', "double brackets"),
        (SITE + SITE, "listed twice"),
        ("", "`sites` is missing"),
        (f'[schedule]\ntimezone = "Mars/Olympus"\n{SITE}', "timezone"),
        (f"{SITE}freezes = [{{ from = 2026-12-01, to = 2026-11-01 }}]", "before"),
        (f'[google]\ncredentials = "C:\\Users\\key.json"\n{SITE}', "forward slashes"),
        (f'[google]\ncredentials = "keys\\token.json"\n{SITE}', "forward slashes"),
    ],
)
def test_a_wrong_setting_names_its_cause(tmp_path, text, words):
    with pytest.raises(UserError, match=words) as refusal:
        load(tmp_path, text)
    assert "hunter2" not in str(refusal.value)


def test_secrets_come_from_the_env_file_as_they_were_typed(tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", {})
    (tmp_path / ".env").write_text("SOME_PASSWORD=pa${ss}\r\n", encoding="utf-8-sig")
    load(tmp_path, SITE)
    assert secret("SOME_PASSWORD") == "pa${ss}"


def test_a_secret_pasted_where_its_name_belongs_is_not_repeated():
    with pytest.raises(UserError, match="name of a variable") as refusal:
        secret("shpat_0123abcd")
    assert "0123abcd" not in str(refusal.value)


def test_no_break_spaces_from_a_web_page_are_spaces(tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", {})
    (tmp_path / ".env").write_text("SMTP_PASSWORD=abcd\xa0efgh\xa0ijkl\xa0mnop\n", encoding="utf-8")
    assert load(tmp_path, SITE.replace(" ", "\xa0")).sites[0].property == "sc-domain:example.com"
    assert secret("SMTP_PASSWORD") == "abcd efgh ijkl mnop"
