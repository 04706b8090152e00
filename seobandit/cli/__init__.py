"""The command line. Each command parses, calls one function and prints; its lazy imports wait until then."""

import atexit
import gc
import io
import logging
import sys
from importlib import import_module
from typing import Any

import click

from seobandit import __version__
from seobandit.basics.errors import UserError, in_words
from seobandit.cli.common import config_option, debug_option, say

# module: its commands, in the order that help lists them
COMMANDS = {
    "demo": ["demo"],
    "onboarding": ["init", "login", "doctor"],
    "companion": ["companion"],
    "suggest": ["suggest"],
    "add": ["add"],
    "drafts": ["drafts", "approve", "reject"],
    "run": ["run"],
    "schedule": ["schedule"],
    "status": ["status"],
    "report": ["report", "export"],
    "life_cycle": ["pause", "resume", "stop", "extend", "variant", "make-permanent"],
    "marked_days": ["note", "exclude"],
    "database": ["copy-database", "recover"],
    "remove_site": ["remove-site"],
    "analyze": ["analyze"],
    "simulate": ["simulate"],
}
MODULE_OF = {command: module for module, commands in COMMANDS.items() for command in commands}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULE_OF:
            return None
        module = import_module(f"seobandit.cli.{MODULE_OF[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError:
            raise
        except Exception as error:
            if ctx.meta.get("debug"):
                raise
            say(f"Error: {in_words(error)}", problem=True)
            ctx.exit(2 if isinstance(error, UserError) else 1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="seobandit")
@config_option
@debug_option
def cli() -> None:
    """Finds the titles and meta descriptions that win the most clicks from Google.

    \b
    Example:
      seobandit demo
    """


def main() -> None:
    gc.set_threshold(1_000_000)  # commands build many objects and few cycles; by default, looking takes a fifth
    atexit.register(gc.freeze)  # or Python would take them all apart, just before the system frees them anyway
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console that lacks a character must not end a run
    if sys.stderr is None:  # Windows starts a scheduled run with no console
        sys.stdout = sys.stderr = io.StringIO()
    stamp = "" if sys.stderr.isatty() else "%(asctime)s "
    logging.basicConfig(format=f"{stamp}%(message)s", datefmt="%Y-%m-%d %H:%M:%S", level=logging.ERROR)
    logging.getLogger("seobandit").setLevel(logging.INFO)
    cli(prog_name="seobandit")
