"""Reads the settings file, and says what is wrong with it."""

import io
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import chardet
from dotenv import dotenv_values
from pydantic import ValidationError

from seobandit.basics.errors import UserError
from seobandit.settings.model import Settings

NOTEPAD_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


def load_settings(path: Path) -> Settings:
    if not path.is_file():
        raise UserError(f"There is no settings file at {path}. Run `seobandit init`, or name one with --config.")
    for name, value in saved_variables(path.absolute().parent).items():
        os.environ.setdefault(name, value)
    return parse_settings(saved_text(path), path)


def parse_settings(text: str, path: Path) -> Settings:
    try:
        return validated(tomllib.loads(text), path)
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f"{path} is not valid TOML: {error}. Text needs straight quotes, and a Windows path needs forward slashes."
        ) from None
    except ValidationError as error:
        raise UserError(f"{path}: " + "\n".join(map(_complaint, error.errors()))) from None


def validated(document: dict[str, Any], path: Path, for_stopping: bool = False) -> Settings:
    folder = path.absolute().parent
    # A variable that the terminal had already, such as PATH, did not come from .env.
    saved = [name for name, value in saved_variables(folder).items() if os.environ.get(name) == value]
    context = {"folder": folder, "name": path.name, "saved": saved, "for_stopping": for_stopping}
    return Settings.model_validate(document, context=context)


def saved_variables(folder: Path) -> dict[str, str]:
    """What the .env file sets."""
    file = folder / ".env"
    text = saved_text(file) if file.is_file() else ""
    found = dotenv_values(stream=io.StringIO(text, newline=None), interpolate=False)
    return {name: value for name, value in found.items() if value is not None}


def saved_text(path: Path) -> str:
    data = path.read_bytes()
    encoding = chardet.detect(data, include_encodings=NOTEPAD_ENCODINGS, compat_names=False)["encoding"]
    # Text copied from a web page, such as Gmail's app password, has no-break spaces where it shows spaces.
    return data.decode(encoding or "utf-8", "replace").replace("\xa0", " ")


def _complaint(error: Mapping[str, Any]) -> str:
    place = "".join(f" (number {part + 1})" if isinstance(part, int) else f".{part}" for part in error["loc"])[1:]
    if error["type"] == "missing":
        return f"`{place}` is missing."
    if error["type"] == "list_type" and place == "sites":
        return "each site goes under its own [[sites]], with double brackets."
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    sentence = message if message[-1] in ".?" else f"{message}."
    return f"in `{place}`, {sentence}" if place else sentence
