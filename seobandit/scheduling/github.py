"""A GitHub Actions workflow, for those who keep no computer running."""

import json
import shlex
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

import sqlalchemy as sa
from tzlocal import get_localzone_name

from seobandit.basics.errors import UserError
from seobandit.basics.limits import is_loopback
from seobandit.scheduling.system import render
from seobandit.settings.load import parse_settings, saved_text
from seobandit.settings.model import Settings
from seobandit.store.database import database_url

ARCHIVE = "seobandit.zip"
ENV_SECRET = "SEOBANDIT_ENV"
QUIET_MINUTE = 17  # GitHub delays or drops the runs that fall on the full hour


def workflow(config: Path, settings: Settings) -> str:
    _require_postgresql(database_url(settings))
    _refuse_file_publishers(settings)
    secret_files = {ENV_SECRET: ".env"} | _key_files(config)
    git_source = _git_source()
    extras = "postgresql,drafting" if settings.drafting else "postgresql"
    requirement = f"seobandit[{extras}] @ {git_source}" if git_source else f"./{ARCHIVE}[{extras}]"
    at = settings.schedule.at
    return render(
        "github.yml",
        config=config.name,
        archive=None if git_source else ARCHIVE,
        secret_files=secret_files,
        cron=f"{at.minute or QUIET_MINUTE} {at.hour} * * *",
        timezone=str(settings.schedule.timezone or get_localzone_name() or "UTC"),
        requirement=requirement,
        word=_shell_word,
    )


def obstacles(settings: Settings) -> list[str]:
    """What the workflow can be printed with, but is unlikely to work with."""
    found = []
    host = database_url(settings).host
    if not host or is_loopback(host):
        found.append("The database seems to be on this computer, where GitHub cannot reach it.")
    if settings.drafting and is_loopback(urlsplit(settings.drafting.base_url).hostname or ""):
        found.append("The language model under [drafting] is on this computer, where GitHub cannot reach it.")
    if not settings.email:
        found.append("Add [email] to the settings. Without it, emails are saved on GitHub's machine and lost.")
    return found


def _require_postgresql(url: sa.URL) -> None:
    if url.get_backend_name() != "postgresql":
        raise UserError(
            "GitHub keeps no files between runs, so the database must be PostgreSQL. Take your tests there with "
            "`seobandit copy-database postgresql://user@host/name --use`. docs/moving.md has the steps."
        )
    if url.password or "password" in url.query:
        raise UserError("The settings go in the repository. Move the database's password to PGPASSWORD=... in .env.")


def _refuse_file_publishers(settings: Settings) -> None:
    for site in settings.sites:
        if site.publisher.kind == "file":
            raise UserError(
                f"{site.property} publishes to a file, and GitHub keeps no files between runs. "
                "Run seobandit on a computer that has the file, with `seobandit schedule --install`."
            )


def _key_files(config: Path) -> dict[str, str]:
    """Each of Google's key files, by the name of the secret that holds it."""
    # As GitHub will read them: from another folder, where a key that is named by its full path is missing.
    settings = parse_settings(saved_text(config), config.parent / "on GitHub" / config.name)
    files: dict[str, str] = {}
    for number, key in enumerate(dict.fromkeys(map(settings.credentials_for, settings.sites)), 1):
        if not key.resolve().is_relative_to(settings.folder.resolve()):
            raise UserError(
                f"GitHub will not find {key.name}. Put it beside the settings, and give only its name as `credentials`."
            )
        files["GOOGLE_KEY" if number == 1 else f"GOOGLE_KEY_{number}"] = key.relative_to(settings.folder).as_posix()
    return files


def _git_source() -> str | None:
    """The very commit that runs here, since both places must know the same database format."""
    try:
        origin = json.loads(metadata.distribution("seobandit").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if "vcs_info" not in origin or not origin["url"].startswith("https://"):
        return None
    return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"


def _shell_word(text: str) -> str:
    if not text.isprintable() or "${{" in text:  # GitHub fills in its expressions before the shell sees a quote
        raise UserError(f"A workflow cannot hold the name {text!r}. Rename the file.")
    return shlex.quote(text)
