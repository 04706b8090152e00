"""Secrets are in the environment, and a setting that ends in _env names each one."""

import os
import re
from collections.abc import Iterator
from typing import Any

from seobandit.basics.errors import UserError


def variables_named(section: dict[str, Any]) -> Iterator[str]:
    """Every variable that a setting ending in _env names, at any depth."""
    for name, value in section.items():
        if name.endswith("_env") and value:
            one_or_many = value.values() if isinstance(value, dict) else value
            yield from [value] if isinstance(value, str) else one_or_many
            continue
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, dict):
                yield from variables_named(part)


def secret(variable: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", variable):  # perhaps the secret itself, so it is not repeated
        raise UserError("A setting that ends in _env takes the name of a variable in .env, such as SMTP_PASSWORD.")
    raise UserError(f"{variable} is not set. Add a line {variable}=... to the .env file beside the settings.")
