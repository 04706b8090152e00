"""note and exclude."""

from datetime import date, datetime

import click

from seobandit.basics.errors import UserError
from seobandit.cli.common import DAY, command, print_table, say, settings, site_option, typed_text
from seobandit.words.wording import count, date_range
lazy from seobandit.basics import clock
lazy from seobandit.experiments.marked_days import add_note, list_notes, remove_note
lazy from seobandit.store.database import open_database

test_option = click.option("--test", metavar="NAME", help="Only this test.")
all_sites_option = click.option("--all-sites", is_flag=True, help="On every site. Every client may see its words.")
remove_option = click.option(
    "--remove", type=click.IntRange(1, 2**31 - 1), metavar="NUMBER", help="Remove the one with this number in the list."
)


@command
@click.argument("text", type=typed_text, required=False)
@click.option("--from", "--on", "first", type=DAY, metavar="DATE", help="Its first day.  [default: today]")
@click.option("--to", "last", type=DAY, metavar="DATE", help="Its last day, if it spans several.")
@test_option
@site_option
@all_sites_option
@remove_option
def note(
    text: str | None,
    first: datetime | None,
    last: datetime | None,
    test: str | None,
    site: str | None,
    all_sites: bool,
    remove: int | None,
) -> None:
    """Mark a sale or a Google update on the report's charts.

    A note changes no figure; `exclude` leaves days out. Clients see the notes on their site. With no TEXT, it lists
    the notes.

    \b
    Example:
      seobandit note "Winter sale" --from 2027-01-08 --to 2027-01-15
      seobandit note
    """
    if text is not None and not remove:
        _check_scope(site, test, all_sites)
        _add(site, test, first.date() if first else clock.today(), last, text, excluded=False)
    elif text or first or last or test:
        raise UserError('Give a text, as in seobandit note "Winter sale" --on 2027-01-08, or else --remove alone.')
    else:
        _list_or_remove(site, remove, excluded=False)


@command
@click.argument("first", metavar="[FROM]", type=DAY, required=False)
@click.argument("last", metavar="[TO]", type=DAY, required=False)
@click.option("--reason", type=typed_text, default="", help="Shown on the report's charts.")
@test_option
@site_option
@all_sites_option
@remove_option
def exclude(
    first: datetime | None,
    last: datetime | None,
    reason: str,
    test: str | None,
    site: str | None,
    all_sites: bool,
    remove: int | None,
) -> None:
    """Leave out past days whose figures are wrong.

    Tests under way leave them out from the next run on. Verdicts already given stand. With no day, it lists those
    left out.

    \b
    Example:
      seobandit exclude 2026-11-27 2026-11-30 --reason "The site was down"
      seobandit exclude
    """
    if first and not remove:
        _check_scope(site, test, all_sites)
        _add(site, test, first.date(), last, reason, excluded=True)
    elif first or reason or test:
        raise UserError("Give a day, as in seobandit exclude 2026-11-27, or else --remove alone.")
    else:
        _list_or_remove(site, remove, excluded=True)


def _check_scope(site: str | None, test: str | None, all_sites: bool) -> None:
    """The words are emailed to clients, and one client's must not reach another by default."""
    if all_sites and (site or test):
        raise UserError("Give --all-sites alone, without --site or --test.")
    if not (site or test or all_sites) and len(settings().sites) > 1:
        raise UserError("With several sites, say whose clients may see this: add --site, --test or --all-sites.")


def _add(site: str | None, test: str | None, first: date, until: datetime | None, text: str, excluded: bool) -> None:
    chosen, last = settings(), until.date() if until else first
    sites = chosen.sites_named(site)
    with open_database(chosen) as database, database.session() as session:
        add_note(session, sites, test, first, last, text, excluded)
    where = "one test" if test else count(len(sites), "site")
    say(f"{'Excluded' if excluded else 'Noted'} {date_range(first, last)} on {where}.")


def _list_or_remove(site: str | None, number: int | None, excluded: bool) -> None:
    chosen = settings()
    sites = chosen.sites_named(site)
    with open_database(chosen, create=False) as database, database.session() as session:
        if number:
            removed = remove_note(session, number, excluded)
            days = date_range(removed.first_day, removed.last_day)
            say(f"Removed the {'exclusion of' if excluded else 'note on'} {days}.")
        elif rows := list_notes(session, sites, excluded):
            print_table(["Number", "Days", "On", "Reason" if excluded else "Note"], rows)
        else:
            say("No days are excluded." if excluded else "There are no notes.")
