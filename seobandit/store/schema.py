"""Brings a database up to this release's format."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
lazy from alembic import command
lazy from alembic.config import Config

from seobandit.basics import resources
from seobandit.basics.errors import UserError
lazy from seobandit.store.tables import all_tables

log = logging.getLogger(__name__)


def revisions() -> list[str]:
    # Read from the files' names, since importing Alembic would slow every command.
    return sorted(path.name.split("_")[0] for path in (resources.folder("migrations") / "versions").glob("[0-9]*.py"))


def stored_revision(engine: sa.Engine) -> str | None:
    with engine.connect() as connection:
        if not sa.inspect(connection).has_table("alembic_version"):
            return None
        revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        return revision


def is_current(engine: sa.Engine) -> bool:
    revision = stored_revision(engine)
    if revision and revision not in revisions():
        raise UserError("A newer version of seobandit wrote this database, so it was left alone. Upgrade seobandit.")
    return revision == revisions()[-1]


def create(engine: sa.Engine) -> None:
    """Straight from the models, which is much quicker than playing every migration."""
    versions = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN")  # Python's driver would leave schema changes outside the transaction
        for table in (*all_tables(), versions):
            table.create(connection)
        connection.execute(versions.insert().values(version_num=revisions()[-1]))


def make_current(engine: sa.Engine, file: Path | None) -> None:
    if stored_revision(engine) is None:
        create(engine)
    elif not is_current(engine):  # another command may have got there first
        upgrade(engine, file)


def upgrade(engine: sa.Engine, file: Path | None, to: str = "head") -> None:
    if file and (revision := stored_revision(engine)):
        backup = file.with_name(f"{file.name}.format-{revision}.bak")
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(backup)) as copy:
            source.backup(copy)
        log.info("Upgrading the database. The old one is kept as %s.", backup)
    with engine.connect() as connection:
        is_sqlite = engine.name == "sqlite"
        if is_sqlite:
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")  # it alters a table by replacing it
            connection.exec_driver_sql("BEGIN")
        else:
            connection.begin()
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(resources.folder("migrations")).replace("%", "%%"))
        command.upgrade(config, to)
        connection.commit()
        if is_sqlite:
            connection.exec_driver_sql("PRAGMA foreign_keys = ON")
