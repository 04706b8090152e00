"""The manual's examples run, and the manual is complete."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from seobandit.cli import MODULE_OF, cli
from seobandit.settings import model
from seobandit.settings.load import load_settings
from seobandit.settings.section import Section
from tests.bot import COMMAND

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    fenced = re.findall(r"^ *```(\w*)\n(.*?)^ *```", text_of(page), re.DOTALL | re.MULTILINE)
    return [block for named, block in fenced if re.fullmatch(language, named)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def examples(text):
    lines = re.findall(r"^\s*seobandit ((?:[a-z][a-z-]*|--version)\b.*)", text.replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def parse(words, monkeypatch):
    monkeypatch.setattr(click.Path, "convert", lambda self, value, *_: value)  # the example's files do not exist
    cli.get_command(None, words[0]).make_context(words[0], words[1:])


@pytest.mark.parametrize("name", MODULE_OF)
def test_each_command_is_documented_and_has_an_example_that_parses(name, monkeypatch):
    assert f"`{name}`" in text_of("docs/commands.md")
    shown = examples(cli.get_command(None, name).help.partition("Example:")[2])
    assert name in [words[0] for words in shown]
    for words in shown:
        parse(words, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_example_parses_and_each_link_leads_somewhere(page, monkeypatch):
    for block in blocks(page, "(?:sh|bash)?"):  # test_walkthrough.py runs the console blocks
        for words in examples(block):
            parse(words, monkeypatch)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_example_settings_load_and_each_setting_is_described(tmp_path):
    (tmp_path / "seobandit.toml").write_text(blocks("docs/settings.md", "toml")[0], encoding="utf-8")
    assert load_settings(tmp_path / "seobandit.toml").sites[0].freezes
    for section in Section.__subclasses__():
        for name, field in section.model_fields.items() if section.__module__ == model.__name__ else ():
            assert re.search(rf"`\[*{field.alias or name}\]*`", text_of("docs/settings.md")), name


@pytest.mark.parametrize("page", ["docs/commands.md", "docs/adding.md", "docs/titles.md"])
def test_the_examples_run_in_order(bot, page, monkeypatch):
    monkeypatch.chdir(bot.folder)
    for path in ("/socks/merino", "/socks/bamboo"):
        bot.shop.add_page(path, path, f"About {path}.", history_days=10)
    for sheet in blocks(page, "csv"):
        Path("tests.csv").write_text(sheet.replace("https://example.com", bot.site.origin), encoding="utf-8")
    for words in examples("".join(blocks(page, "sh")).replace("https://example.com", bot.site.origin)):
        bot.call(*words)
    assert bot.tests()


@pytest.mark.parametrize("name", MODULE_OF)
def test_no_summary_is_cut_off_in_the_list_of_commands(name):
    assert not cli.get_command(None, name).get_short_help_str(limit=64).endswith("...")


def test_help_loads_no_heavy_library():
    code = "import sys, atexit, seobandit.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    loaded = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True, check=True).stdout
    assert "simulate" in loaded
    assert not {"numpy", "sqlalchemy", "pydantic", "httpx2", "rich"} & set(loaded.split())


@pytest.mark.slow
def test_nothing_assumes_a_utf_8_locale(bot):
    text = "ランニングシューズ – größer"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for words in (
        ["add", bot.shop.url("/shoes"), "-v", text],
        ["variant", "shoes", "--add", "Crème brûlée"],
        ["note", "Soldes d'été"],
        ["stop", "shoes", "--keep", "A"],
        ["status", "shoes"],
        ["report"],
    ):
        done = subprocess.run([*COMMAND, *words], cwd=bot.folder, env=ascii_only, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr
    assert bot.live() == text
