"""Titles, ideas and rounds; and each page's texts, sightings, writes and orders in place of format 1's flags."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ORIGINAL = 0
AN_INSTANT = timedelta(microseconds=1)
OLD_FLAGS = "texts stored must_write written_at write_failure seen_at seen_text unseen_reason trouble broken_reason"


def upgrade() -> None:
    _create_tables()
    _add_columns()
    _turn_flags_into_facts()
    _reword_notices()
    _drop_columns()


def _create_table(name: str, *columns: sa.Column, **parents: str) -> None:
    """`parents` gives the table that each of those columns refers to."""
    op.create_table(
        name,
        sa.Column("id", sa.Integer(), nullable=False),
        *columns,
        *(sa.ForeignKeyConstraint([key], [f"{to}.id"], name=f"fk_{name}_{key}") for key, to in parents.items()),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
    )
    for key in parents:
        op.create_index(f"ix_{name}_{key}", name, [key])


def _create_tables() -> None:
    _create_table(
        "checkpoints",
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
    )
    _create_table(
        "texts",
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("variant", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("title", sa.Text()),
        sa.Column("description", sa.Text()),
        sa.Column("title_cell", sa.Text()),
        sa.Column("description_cell", sa.Text()),
        sa.Column("stored", sa.Text()),
        sa.Column("from_page", sa.Boolean(), nullable=False),
        sa.Column("afresh", sa.Boolean(), nullable=False),
        member_id="members",
    )
    _create_table(
        "sightings",
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("first_at", sa.DateTime(), nullable=False),
        sa.Column("last_at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.String(20), nullable=False),
        sa.Column("title", sa.Text()),
        sa.Column("description", sa.Text()),
        sa.Column("reason", sa.Text()),
        member_id="members",
    )
    _create_table(
        "writes",
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("text_id", sa.Integer(), nullable=False),
        sa.Column("intended_at", sa.DateTime(), nullable=False),
        sa.Column("done_at", sa.DateTime()),
        sa.Column("outcome", sa.String(20)),
        sa.Column("reason", sa.Text()),
        sa.Column("is_rollback", sa.Boolean(), nullable=False),
        member_id="members",
        text_id="texts",
    )
    _create_table(
        "orders",
        sa.Column("test_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer()),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("instruction", sa.String(20), nullable=False),
        sa.Column("variant", sa.Integer()),
        test_id="tests",
        member_id="members",
    )
    _create_table(
        "offers",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("follows_id", sa.Integer()),
        sa.Column("proposal", sa.JSON(), nullable=False),
        sa.Column("clicks_a_day", sa.Double(), nullable=False),
        sa.Column("fate", sa.String(20), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("closed_at", sa.DateTime()),
        site_id="sites",
        follows_id="tests",
    )


def _add_columns() -> None:
    op.add_column("sites", sa.Column("figures", sa.JSON()))
    op.add_column("sites", sa.Column("paused_at", sa.DateTime()))
    op.add_column("runs", sa.Column("email_failure", sa.Text()))
    op.add_column("outbox", sa.Column("sheets", sa.JSON()))
    op.add_column("outbox", sa.Column("counted_to", sa.Date()))
    op.add_column("last_digests", sa.Column("counted_to", sa.Date()))
    with op.batch_alter_table("tests") as tests:
        tests.add_column(sa.Column("tests_titles", sa.Boolean(), nullable=False, server_default=sa.false()))
        tests.add_column(sa.Column("follows_id", sa.Integer()))
        tests.add_column(sa.Column("likelihood", sa.JSON()))
        tests.create_foreign_key("fk_tests_follows_id", "tests", ["follows_id"], ["id"])
        tests.alter_column("verdict", type_=sa.String(20))
    with op.batch_alter_table("variants") as variants:
        for name in ("title", "pattern", "idea", "source"):
            variants.add_column(sa.Column(name, sa.Text()))
        variants.alter_column("description", nullable=True)
    with op.batch_alter_table("members") as members:
        members.add_column(sa.Column("columns", sa.JSON(), nullable=False, server_default="{}"))
        members.add_column(sa.Column("tests_title", sa.Boolean(), nullable=False, server_default=sa.false()))
        members.add_column(sa.Column("tests_description", sa.Boolean(), nullable=False, server_default=sa.true()))
        members.add_column(sa.Column("is_permanent", sa.Boolean(), nullable=False, server_default=sa.false()))
        members.add_column(sa.Column("status", sa.String(20), nullable=False, server_default="live"))
        members.add_column(sa.Column("target", sa.Integer(), nullable=False, server_default="0"))
        members.add_column(sa.Column("live", sa.Integer()))
    with op.batch_alter_table("notices") as notices:
        notices.add_column(sa.Column("details", sa.JSON(), nullable=False, server_default="{}"))
        notices.add_column(sa.Column("paste_title", sa.Text()))


def _drop_columns() -> None:
    with op.batch_alter_table("members") as members:
        members.alter_column("wanted", new_column_name="drawn")
        for name in OLD_FLAGS.split():
            members.drop_column(name)
    with op.batch_alter_table("tests") as tests:
        tests.drop_column("paused_by_user")
        tests.drop_column("frozen")
    with op.batch_alter_table("notices") as notices:
        notices.drop_column("message")
        notices.alter_column("kind", type_=sa.String(20))


def _reword_notices() -> None:
    """Their values were not kept, so each keeps its sentence."""
    database = op.get_bind()
    notices = sa.Table("notices", sa.MetaData(), autoload_with=database)
    for row in database.execute(sa.select(notices).where(notices.c.kind != "verdict")).all():
        database.execute(notices.update().filter_by(id=row.id).values(kind="worded", details={"sentence": row.message}))


def _turn_flags_into_facts() -> None:
    database, metadata = op.get_bind(), sa.MetaData()
    metadata.reflect(database)
    tables = metadata.tables

    def rows(name: str) -> list[sa.Row]:
        return list(database.execute(sa.select(tables[name]).order_by(tables[name].c.id)))

    def insert(name: str, **values: object) -> int:
        return database.execute(tables[name].insert(), values).inserted_primary_key[0]

    def update(name: str, which: dict[str, int], **values: object) -> None:
        database.execute(tables[name].update().filter_by(**which).values(values))

    tests, titles = {test.id: test for test in rows("tests")}, {page.id: page.title for page in rows("pages")}
    by_member = groupby(sorted(rows("periods"), key=lambda period: period.member_id), lambda period: period.member_id)
    all_periods = {member_id: list(own) for member_id, own in by_member}
    paused_at = {pause.test_id: pause.started_at for pause in rows("pauses")}
    for test in tests.values():
        for order in _orders(test, paused_at.get(test.id, test.started_at)):
            insert("orders", test_id=test.id, **order)

    previous_tests, begun = {}, set()
    for member in rows("members"):
        test, title, periods = tests[member.test_id], titles[member.page_id], all_periods[member.id]
        periods = periods[max(place for place, period in enumerate(periods) if period.opening) :]
        text_ids = [insert("texts", member_id=member.id, **text) for text in _texts(member, title, periods)]
        for sighting in _sightings(member, title, periods):
            insert("sightings", member_id=member.id, **sighting)
        for write in _writes(member, periods):
            insert("writes", member_id=member.id, text_id=text_ids[write.pop("variant")], **write)
        if test.finished_at and member.wanted != test.leader and member.trouble != "stuck":  # its winner had gone
            keep = {"at": test.finished_at, "instruction": "keep", "variant": member.wanted}
            insert("orders", test_id=test.id, member_id=member.id, **keep)
        live = None if member.trouble in ("edited", "broken") else _last_confirmed(periods).variant
        status = member.trouble or ("live" if live == member.wanted and periods[-1].confirmed_at else "awaited")
        update("members", {"id": member.id}, status=status, target=member.wanted, live=live)

        if test.id not in begun:
            begun.add(test.id)
            update("tests", {"id": test.id}, follows_id=previous_tests.get(member.page_id))
            for number, cell in enumerate(member.cells, 1):
                if re.search(r"\{[^{}]+\}", cell):
                    update("variants", {"test_id": test.id, "number": number}, pattern=cell)
        previous_tests[member.page_id] = test.id


def _orders(test: sa.Row, paused_at: object) -> Iterator[dict]:
    if test.finished_at:
        yield {"at": test.finished_at, "instruction": "keep", "variant": test.leader}
        return
    if test.paused_by_user:
        yield {"at": paused_at, "instruction": "pause"}
    if test.frozen:
        yield {"at": paused_at, "instruction": "freeze"}


def _texts(member: sa.Row, title: str, periods: list[sa.Row]) -> Iterator[dict]:
    cells = dict(enumerate(member.cells, 1))
    for variant, description in enumerate(member.texts):
        text = {"variant": variant, "at": periods[0].started_at, "from_page": False, "afresh": False}
        if variant == ORIGINAL:
            yield text | {"title": title, "description": description, "stored": member.stored}
        else:
            yield text | {"description": description, "description_cell": cells.get(variant)}


def _sightings(member: sa.Row, title: str, periods: list[sa.Row]) -> Iterator[dict]:
    def read(description: str, first_at: object, last_at: object, kind: str = "read") -> dict:
        return {"kind": kind, "title": title, "description": description, "first_at": first_at, "last_at": last_at}

    last = _last_confirmed(periods)
    for period in periods:
        if period.confirmed_at and period.variant is not None and period is not last:
            yield read(member.texts[period.variant], period.confirmed_at, period.confirmed_at)
    last_at = max(member.seen_at, last.confirmed_at)
    if member.trouble == "broken":
        yield {"kind": "broken", "reason": member.broken_reason, "first_at": last.confirmed_at, "last_at": last_at}
    else:
        is_an_edit = member.trouble == "edited" and last.variant is None
        yield read(member.seen_text, last.confirmed_at, last_at, "read_as_edit" if is_an_edit else "read")
    if member.unseen_reason:
        yield {"kind": "unreadable", "reason": member.unseen_reason, "first_at": last_at, "last_at": last_at}


def _writes(member: sa.Row, periods: list[sa.Row]) -> list[dict]:
    def write(variant: int, at: object, outcome: str | None) -> dict:
        return {"variant": variant, "intended_at": at, "done_at": at, "outcome": outcome, "is_rollback": False}

    sent = "asked" if member.publisher == "manual" else "done"
    writes = [write(ORIGINAL, periods[0].started_at, "found")]
    writes += [write(period.variant, period.started_at, sent) for period in periods[1:] if period.variant is not None]
    last, latest = writes[-1], max(member.seen_at, periods[-1].started_at) + AN_INSTANT
    is_awaited = not periods[-1].confirmed_at

    if member.trouble == "edited" and _last_confirmed(periods).variant is not None:
        if is_awaited:
            writes.pop()
        writes.append(write(member.wanted, latest, "refused"))
    elif member.must_write and last["variant"] == member.wanted and last["outcome"] == sent:
        last |= {"outcome": "failed" if member.write_failure else None, "reason": member.write_failure}
    elif is_awaited and member.written_at:
        last["done_at"] = max(member.written_at, last["intended_at"])
    elif member.wanted == ORIGINAL != last["variant"] and member.trouble and not member.must_write and sent == "done":
        writes.append(write(ORIGINAL, member.written_at or latest, sent))  # format 1 kept no period for this restore

    if member.trouble == "stuck":
        if writes[-1]["variant"] != ORIGINAL:
            writes.append(write(ORIGINAL, latest, None))
        writes[-1]["is_rollback"] = True
    return writes


def _last_confirmed(periods: list[sa.Row]) -> sa.Row:
    return next(period for period in reversed(periods) if period.confirmed_at)
