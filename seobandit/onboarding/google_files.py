"""Tells Google's JSON files apart: a service account's key, a saved sign-in, and an OAuth client."""

import json
from datetime import date
from pathlib import Path
from typing import Any, Literal

from seobandit.search_console.refusals import HOW_TO_PUBLISH
from seobandit.words.wording import long_date

TOKEN_NAME = "google-token.json"
LARGEST_FILE = 100_000  # bytes; Google's are under 3,000

FileKind = Literal["key", "token", "client"]
KIND_BY_FIELD: dict[str, FileKind] = {
    "private_key": "key",
    "refresh_token": "token",
    "installed": "client",
    "web": "client",
}


def contents(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes()) if path.is_file() and path.stat().st_size < LARGEST_FILE else {}
    except OSError, ValueError, RecursionError:
        return {}
    return found if isinstance(found, dict) else {}


def kind_of(path: Path) -> FileKind | None:
    found = contents(path)
    return next((kind for name, kind in KIND_BY_FIELD.items() if name in found), None)


def files_in(folder: Path, *kinds: FileKind) -> list[Path]:
    return [path for path in sorted(folder.glob("*.json")) if kind_of(path) in kinds]


def expiry_warning(token: Path) -> str | None:
    if not (ends_on := contents(token).get("ends_on")):
        return None
    return (
        f"Google ends this sign-in on {long_date(date.fromisoformat(ends_on))}, as it does after seven days for an app "
        f"left in Testing. {HOW_TO_PUBLISH} Then run `seobandit login` again."
    )
