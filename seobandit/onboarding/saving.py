"""Writes the settings and the secrets."""

import codecs
import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from seobandit.basics.errors import UserError
from seobandit.onboarding.document import Answers, add_answers
from seobandit.settings.edit import checked_text, editing, writing
from seobandit.settings.load import saved_variables

UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}  # as PowerShell saves text


def write_private(path: Path, content: bytes) -> None:
    """Nobody else can read the file at any moment, and it is never half written."""
    path = path.resolve()
    # Windows ignores a file's mode, but a file made in a temporary folder inherits that folder's privacy.
    with writing(path), TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        draft.write_bytes(content)
        draft.replace(path)


def variables_set(folder: Path) -> set[str]:
    return {name for name, value in {**saved_variables(folder), **os.environ}.items() if value}


def write_settings(path: Path, answers: Answers, secrets: Mapping[str, str]) -> None:
    """Starts the file or adds to it. If the result would not load, nothing is written."""
    with editing(path) as document:
        add_answers(document, answers)
        checked_text(document, path)  # before any secret is saved
        _add_secrets(path.parent / ".env", secrets)


def _add_secrets(path: Path, secrets: Mapping[str, str]) -> None:
    if not secrets:
        return
    old = path.read_bytes() if path.exists() else b""
    escaped = {name: value.replace("\\", "\\\\").replace("'", "\\'") for name, value in secrets.items()}
    lines = "".join(f"{name}='{value}'\n" for name, value in escaped.items())
    is_unicode = old[:2] in UTF_16 or old.decode(errors="ignore").encode() == old
    if not (lines.isascii() or is_unicode):
        raise UserError(f"Nothing was written, because {path} cannot hold that password. Save it as UTF-8 first.")
    write_private(path, old + _continuation(old, lines))


def _continuation(old: bytes, text: str) -> bytes:
    """`text` from a new line on, in the encoding and the line ends of `old`."""
    encoding = UTF_16.get(old[:2], "utf-8")
    if old and not old.endswith("\n".encode(encoding)):
        text = "\n" + text
    return text.replace("\n", "\r\n" if "\r\n".encode(encoding) in old else "\n").encode(encoding)
