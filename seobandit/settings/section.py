"""What the sections of the settings file have in common."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, model_validator


def _beside_settings(path: Path, info: ValidationInfo) -> Path:
    if any(character < " " for character in str(path)):  # TOML read a backslash as an escape
        raise ValueError("write the path with forward slashes")
    folder: Path = info.context["folder"] if info.context else Path()
    return folder / path.expanduser()


LocalPath = Annotated[Path, AfterValidator(_beside_settings)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, validate_default=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_names(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for name in given if isinstance(given, dict) else ():
            if name in known:
                continue
            if f"{name}_env" in known:
                raise ValueError(f"secrets stay out of this file. Put `{name}` in .env, and name it with `{name}_env`")
            close = get_close_matches(name.lower(), known, 1)
            hint = f"Did you mean `{close[0]}`?" if close else f"The settings here are {', '.join(known)}."
            raise ValueError(f"there is no setting `{name}`. {hint}")
        return given
