"""Looks at the database as it is. Opening it the usual way would create or migrate it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import sqlalchemy as sa
from sqlalchemy.orm import Session

from seobandit.basics.errors import ServiceError, UserError
from seobandit.core.work import Connections
from seobandit.settings.model import Settings
from seobandit.store import backups, progress, schema
from seobandit.store.database import IF_DAMAGED, database_url, sqlite_file
from seobandit.words.wording import count

DATABASE_CONNECT_SECONDS = 20
CHECK_THE_FILE = "Check `database`, and that the file is seobandit's and not in use."
CHECK_THE_SERVER = "Check `database`, that the server is up, and PGPASSWORD in .env."


def check_database(settings: Settings) -> tuple[Literal["ok", "warning"], str]:
    """Raises what stands in the way of using it."""
    url = database_url(settings)
    name = str(url.database) if url.drivername == "sqlite" else url.set(query={}).render_as_string()
    match _look_at(settings, url, name):
        case "current":
            return "ok", f"{name} is up to date."
        case "older":
            return "ok", f"{name} is in an older format; the next command upgrades it."
    not_set_up = f"{name} will be set up by the first `seobandit add`."
    if overrides := _overrides_on_sites(settings):  # the database may have been left behind on another computer
        return "warning", (
            f"{not_set_up} But your sites already have {count(overrides, 'override')}. If seobandit ran elsewhere "
            "before, bring its database here. `seobandit recover` lists them."
        )
    return "ok", not_set_up


def _look_at(settings: Settings, url: sa.URL, name: str) -> Literal["empty", "older", "current"]:
    on_disk, last = url.drivername == "sqlite", progress.read(settings)
    if on_disk:
        file = Path(name)
        if not all(os.access(path, os.W_OK) for path in (file.parent, file) if path.exists()):
            raise ServiceError(f"This user may not write {file} or its folder. Change their owner, or `database`.")
        if not file.exists() and last:
            raise ServiceError(backups.complaint(settings, last, file))
        if not file.exists():
            return "empty"
    try:
        wait = {"timeout" if on_disk else "connect_timeout": DATABASE_CONNECT_SECONDS}
        engine = sa.create_engine(url, poolclass=sa.NullPool, connect_args=wait)
        with engine.connect() as connection:
            if on_disk and connection.scalar(sa.text("PRAGMA quick_check(1)")) != "ok":
                raise ServiceError(f"{name} is damaged. {IF_DAMAGED}")
        is_current = schema.is_current(engine)
        with Session(engine) as session:
            if last and not progress.is_reached(session, last):
                raise ServiceError(backups.complaint(settings, last, sqlite_file(settings)))
        if not schema.stored_revision(engine):
            return "empty"
    except ImportError:
        raise UserError("Its driver is missing. docs/moving.md shows how to install it.") from None
    except sa.exc.DatabaseError as error:
        cause = str(error.orig).strip().splitlines()[0]
        raise ServiceError(f"{name} failed: {cause}. {CHECK_THE_FILE if on_disk else CHECK_THE_SERVER}") from error
    return "current" if is_current else "older"


def _overrides_on_sites(settings: Settings) -> int:
    overrides = 0
    for site in settings.sites:
        with suppress(ServiceError, UserError):  # the publisher has a check of its own
            overrides += len(Connections(settings, site).publisher.overrides(site.property))
    return overrides
