"""A file that holds one JSON object by page URL, and that a site may read at any moment."""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from seobandit.basics.errors import ServiceError


class JsonFile[Value]:
    def __init__(self, path: Path, setting: str, shape: type[dict[str, Value]], holds: str) -> None:
        self.path = path.resolve()  # replacing a symbolic link would cut it from the site
        self.setting, self.shape, self.holds = setting, TypeAdapter(shape), holds

    def check(self) -> None:
        self.load()
        if not os.access(self.path.parent, os.W_OK):
            raise ServiceError(f"Cannot write in {self.path.parent}. Create that folder, or correct `{self.setting}`.")

    def load(self) -> dict[str, Value]:
        try:
            return self.shape.validate_python(json.loads(self.path.read_bytes()))
        except FileNotFoundError:
            return {}
        except ValidationError:
            raise ServiceError(
                f"{self.path} must hold one JSON object from URL to {self.holds}. "
                f"Repair it, or correct `{self.setting}`."
            ) from None
        except (OSError, ValueError) as error:
            raise ServiceError(f"Cannot read {self.path}: {error}. Repair it; it has not been changed.") from error

    def update(self, wanted: Mapping[str, Value | None]) -> None:
        """None removes an entry."""
        before = self.load()
        entries = {url: value for url, value in {**before, **wanted}.items() if value is not None}
        if entries == before:
            return
        draft = self.path.with_name(f".{self.path.name}.new")
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            if self.path.exists():
                _copy_permissions(self.path, draft)
            file.write(json.dumps(entries, ensure_ascii=False, indent=2) + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)


def _copy_permissions(source: Path, target: Path) -> None:
    shutil.copymode(source, target)
    if os.name == "posix":
        # The web server may read the file as its owner or its group. Only root can hand over both.
        with suppress(OSError):
            os.chown(target, -1, source.stat().st_gid)
            os.chown(target, source.stat().st_uid, -1)
