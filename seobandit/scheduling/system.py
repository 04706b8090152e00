"""What every system's scheduler can do, and how its programs are called."""

import subprocess
from typing import Any, Protocol

import jinja2

from seobandit.basics import resources
from seobandit.basics.errors import ServiceError
from seobandit.scheduling.job import Job

PROGRAM_SECONDS = 60


class Scheduler(Protocol):
    title: str

    def definition(self, job: Job) -> str:
        """The text that `install` hands to the system."""

    def install(self, job: Job) -> list[str]:
        """Replaces an earlier one of the same name. Returns what the user should know."""

    def remove(self, name: str) -> bool:
        """False if there was none."""

    def is_active(self, name: str) -> bool: ...


def call(*command: str) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=PROGRAM_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ServiceError(f"`{command[0]}` could not be run: {error}.") from None
    if done.returncode:
        complaint = (done.stderr or done.stdout).strip().rstrip(".")
        raise ServiceError(f"`{command[0]}` failed: {complaint}.")


def succeeds(*command: str) -> bool:
    try:
        call(*command)
    except ServiceError:
        return False
    return True


def render(template: str, **values: Any) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.folder("templates") / "schedule"),
        autoescape=jinja2.select_autoescape(["xml"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template(template).render(values)
