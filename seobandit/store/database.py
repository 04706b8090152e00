"""Opens the database, and keeps two commands from working on one site at once."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.orm import Session
lazy from filelock import FileLock, Timeout

from seobandit.basics.errors import ServiceError, UserError
from seobandit.settings.model import Settings
from seobandit.store import backups, progress, schema
from seobandit.store.renaming import follow_renamed_properties, renamed_properties

BUSY_SECONDS = 120
NO_DRIVER = "PostgreSQL needs its driver. docs/moving.md shows how to install it."
IF_DAMAGED = "To put its newest copy in its place, run `seobandit recover`."

log = logging.getLogger(__name__)


class LostDatabase(ServiceError):
    """It is missing, damaged, or older than the one that was last in use."""


class Database:
    def __init__(self, url: sa.URL) -> None:
        self.file = Path(url.database) if url.drivername == "sqlite" and url.database else None
        self.has_changed = False  # since its last checkpoint
        if url.drivername == "sqlite":
            self.engine = sa.create_engine(url, connect_args={"timeout": BUSY_SECONDS})
            sa.event.listen(self.engine, "connect", lambda driver, _: driver.execute("PRAGMA foreign_keys = ON"))
        else:
            self.engine = sa.create_engine(url, pool_pre_ping=True)

    @contextmanager
    def session(self, dry_run: bool = False) -> Iterator[Session]:
        """In a dry run, commits go nowhere."""
        with self.engine.connect() as connection:
            if dry_run:
                connection.begin()
            with Session(connection, expire_on_commit=False, join_transaction_mode="rollback_only") as session:
                if not dry_run:
                    sa.event.listen(session, "after_commit", lambda _: setattr(self, "has_changed", True))
                yield session

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Waits for the lock on a site's property, or on another name. It dies with its process."""
        with self.try_lock(name) as got:
            if got:
                yield
                return
        log.info("Waiting for another seobandit command to finish.")
        with self.try_lock(name, wait=True):
            yield

    @contextmanager
    def try_lock(self, name: str, wait: bool = False) -> Iterator[bool]:
        if self.engine.name == "postgresql":
            yield from self._advisory_lock(name, wait)
        elif self.file:
            yield from self._file_lock(self.file, wait)
        else:
            yield True

    def _advisory_lock(self, name: str, wait: bool) -> Iterator[bool]:
        number = int.from_bytes(hashlib.sha256(f"seobandit {name}".encode()).digest()[:8], signed=True)
        take = sa.func.pg_advisory_xact_lock if wait else sa.func.pg_try_advisory_xact_lock
        with self.engine.begin() as connection:
            yield connection.scalar(sa.select(take(sa.literal(number, sa.BigInteger)))) is not False

    @staticmethod
    def _file_lock(file: Path, wait: bool) -> Iterator[bool]:
        # SQLite has one writer at a time, so every name shares one lock.
        try:
            held = FileLock(f"{file}.lock").acquire(blocking=wait)
        except Timeout:
            yield False
        else:
            with held:
                yield True


_database = lru_cache(maxsize=4)(Database)  # an engine remembers the statements that it has compiled


@contextmanager
def open_database(settings: Settings, create: bool = True) -> Iterator[Database]:
    """Refuses one that is lost or has gone back in time. After a change, it records its progress and keeps a copy."""
    last = progress.read(settings)
    with open_as_it_is(settings, create=create and not last) as database:
        if last and not has_reached(database, last):
            raise LostDatabase(backups.complaint(settings, last, sqlite_file(settings)))
        yield database
        if database.has_changed:
            _keep_safe(settings, database)


@contextmanager
def open_as_it_is(settings: Settings, create: bool = True) -> Iterator[Database]:
    """Migrates it if need be. Without `create`, an empty one in memory stands in for a missing file."""
    url = database_url(settings)
    if url.drivername == "sqlite" and not create and not Path(str(url.database)).exists():
        url = sa.URL.create("sqlite")
    try:
        database = _database(url)
    except ImportError:
        raise UserError(NO_DRIVER) from None
    try:
        if not schema.is_current(database.engine):
            with database.lock("schema"):
                schema.make_current(database.engine, database.file)
        _follow_renames(settings, database)
        yield database
    except sa.exc.DatabaseError as error:
        where = database.file or url.set(query={}).render_as_string()
        failure = f"The database {where} failed: {str(error.orig).strip().splitlines()[0]}."
        if type(error.orig) is sqlite3.DatabaseError:  # its subclasses are for a full disk, a lock and the like
            raise LostDatabase(f"{failure} {IF_DAMAGED}") from error
        raise ServiceError(failure) from error
    finally:
        database.has_changed = False
        database.engine.dispose()


def has_reached(database: Database, last: progress.Progress) -> bool:
    with database.session() as session:
        return progress.is_reached(session, last)


def _follow_renames(settings: Settings, database: Database) -> None:
    listed = [site.property for site in settings.sites]
    with Session(database.engine) as session:
        if not renamed_properties(session, listed):
            return
    with database.lock("renaming"), Session(database.engine) as session, session.begin():
        follow_renamed_properties(session, listed)


def _keep_safe(settings: Settings, database: Database) -> None:
    with database.try_lock("checkpoint") as free, database.session() as session:
        if not free:
            return  # the command that has the lock does this when it ends
        try:
            progress.record(settings, session)
            backups.keep_copies(settings, database.file)
        except (OSError, sqlite3.Error) as error:  # the command's own work is done
            log.warning("No backup could be written in %s: %s", settings.folder, error)


def sqlite_file(settings: Settings) -> Path | None:
    url = database_url(settings)
    return Path(str(url.database)) if url.drivername == "sqlite" else None


def database_url(settings: Settings) -> sa.URL:
    wrong = UserError('`database` must look like "sqlite:///seobandit.db" or "postgresql://user@host/name".')
    try:
        url = sa.make_url(settings.database)
    except sa.exc.ArgumentError, ValueError:
        raise wrong from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise wrong
    file = settings.folder / Path(str(url.database)).expanduser()
    if not file.parent.is_dir():
        raise UserError(f"The folder for the database, {file.parent}, does not exist.")
    return sa.URL.create("sqlite", database=str(file))
