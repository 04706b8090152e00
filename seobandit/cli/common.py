"""What the commands share: two options, the settings, and printing."""

import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click
lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Column, Table

lazy from seobandit.settings.load import load_settings
lazy from seobandit.settings.model import Settings

CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)])


def _remember(context: click.Context, option: click.Parameter, value: Any) -> None:
    # Both options are taken before and after the command's name; what is typed beats the environment.
    typed = context.get_parameter_source(str(option.name)) == click.core.ParameterSource.COMMANDLINE
    if typed or option.name not in context.meta:
        context.meta[str(option.name)] = value
    if option.name == "debug" and value:
        logging.getLogger("seobandit").setLevel(logging.DEBUG)


config_option = click.option(
    "--config",
    type=click.Path(dir_okay=False, path_type=Path),
    default="seobandit.toml",
    envvar="SEOBANDIT_CONFIG",
    expose_value=False,
    callback=_remember,
    help="The settings file.  [default: seobandit.toml]",
)
debug_option = click.option(
    "--debug", is_flag=True, expose_value=False, callback=_remember, help="Show a traceback on errors."
)
DAY = click.DateTime(["%Y-%m-%d"])

site_option = click.option("--site", help="Only this site: any unique part of its property.")


def typed_text(argument: str) -> str:
    """Under an ASCII locale, Python leaves the UTF-8 bytes of an argument undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="surrogateescape")


def typed_variant(argument: str) -> str:
    """In a challenger, "" means that nothing was typed. So an empty argument becomes a space, which is refused."""
    return typed_text(argument) or " "


def command(function: Callable[..., None]) -> click.Command:
    return config_option(debug_option(click.command(function)))


def config_path() -> Path:
    path: Path = click.get_current_context().meta["config"]
    return path


def settings() -> Settings:
    return load_settings(config_path())


def say(text: str = "", problem: bool = False) -> None:
    """Text from a page or a file must not steer the terminal."""
    click.echo(text.translate(CONTROL_CHARACTERS), err=problem)


def finish(results: Iterable[str], failures: Sequence[str]) -> None:
    for line in results:
        say(line)
    for line in failures:
        say(line, problem=True)
    if failures:
        click.get_current_context().exit(1)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> None:
    """Cells are printed as they are, never read as markup."""
    columns = [Column(header, overflow="fold") for header in headers]
    table = Table(*columns, title=title or None, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*(cell.translate(CONTROL_CHARACTERS) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)
