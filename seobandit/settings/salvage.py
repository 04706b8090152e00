"""Gets what it can from settings that do not load, since `stop` and the alarm must work all the same."""

import logging
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from seobandit.basics.errors import UserError
from seobandit.settings.load import load_settings, parse_settings, saved_text, validated
from seobandit.settings.model import Settings

Document = dict[str, Any]
NO_SITE = {"property": "sc-domain:unknown.invalid"}

log = logging.getLogger(__name__)


def backups_folder(path: Path) -> Path:
    return path.absolute().parent / "backups"


def keep_if_sound(path: Path) -> None:
    """A stray quote leaves nothing of a file that can be read, so the last one that loaded is kept."""
    with suppress(UserError, FileNotFoundError):
        parse_settings(text := saved_text(path), path)
        (backups_folder(path) / path.name).write_text(text, encoding="utf-8", newline="")


def load_for_stopping(path: Path) -> Settings:
    """Only the database and the publishers are needed."""
    try:
        return load_settings(path)
    except UserError as error:
        usable = [settings for document in _documents(path) if (settings := _with_database_and_sites(document, path))]
        if not usable:
            raise
        log.warning("%s\nStopping all the same. Correct the settings before the next run.", error)
        return max(usable, key=lambda settings: len(settings.sites))


def load_for_alarm(path: Path) -> Settings:
    """Whichever of [email] and `heartbeat` can be read."""
    found: Document = {"sites": [NO_SITE]}
    for document in _documents(path):
        for name in document.keys() & {"email", "heartbeat"} - found.keys():
            if _loads(found | {name: document[name]}, path):
                found[name] = document[name]
    return validated(found, path)


def _documents(path: Path) -> Iterator[Document]:
    for file in (path, backups_folder(path) / path.name) if path.is_file() else ():
        with suppress(OSError, tomllib.TOMLDecodeError):
            yield tomllib.loads(saved_text(file))


def _with_database_and_sites(document: Document, path: Path) -> Settings | None:
    listed = document.get("sites")
    if not isinstance(listed, list):
        return None
    sites = [
        _sound_part(site, ["property", "publisher"], lambda part: _loads({"sites": [part]}, path))
        for site in listed
        if isinstance(site, dict)
    ]
    with_sites = document | {"sites": [site for site in sites if site]}
    sound = _sound_part(with_sites, ["database", "sites"], lambda part: _loads(part, path))
    return validated(sound, path, for_stopping=True) if sound else None


def _sound_part(section: Document, needed: list[str], loads: Callable[[Document], bool]) -> Document | None:
    """None where a needed setting is itself wrong or misspelt: its default would point somewhere else."""
    missing = [name for name in needed if name not in section]
    if any(get_close_matches(name, list(map(str.lower, section))) for name in missing):
        return None
    part = {name: section[name] for name in needed if name in section}
    if not loads(part):
        return None
    for name, value in section.items():
        if loads(part | {name: value}):
            part[name] = value
    return part


def _loads(document: Document, path: Path) -> bool:
    try:
        validated(document, path, for_stopping=True)
    except ValueError:
        return False
    return True
