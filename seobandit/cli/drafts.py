"""`drafts`, `approve` and `reject`."""

from collections.abc import Iterator
from pathlib import Path

import click

from seobandit.basics.errors import UserError
from seobandit.cli.common import command, finish, say, settings, site_option, typed_text
from seobandit.cli.suggest_drafts import READ_THEM
from seobandit.words.wording import command_line, count
lazy from seobandit.advice.sheet import check_destination
lazy from seobandit.drafting import output
lazy from seobandit.drafting.proposal import Proposal, width
lazy from seobandit.experiments.approve import Waiting, approve_offers, named, read_reasons, read_waiting, reject_offers
lazy from seobandit.sheets.filling import NO_DESCRIPTION

NOTHING_WAITS = "No drafts are waiting. The daily run drafts a page's next round when its test ends."
NAMES_SHOWN = 10

names_argument = click.argument("names", metavar="[NAME]...", type=typed_text, nargs=-1)
all_option = click.option("--all", "everything", is_flag=True, help="Every draft that is waiting.")


@command
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write an .xlsx or .csv to edit for `add --from`, or an .html preview for a client.",
)
@site_option
def drafts(out: Path | None, site: str | None) -> None:
    """Show the next rounds that wait for approval.

    \b
    Example:
      seobandit drafts
      seobandit drafts --out preview.html
    """
    waiting = read_waiting(loaded := settings(), site)
    for reason, names in read_reasons(loaded, site):
        more = f" and {len(names[NAMES_SHOWN:]):,} more" if names[NAMES_SHOWN:] else ""
        say(f"No next round for {', '.join(names[:NAMES_SHOWN])}{more}\n  {reason}")
    proposals = [one.proposal for one in waiting]
    if not waiting:
        say(NOTHING_WAITS)
    elif not out:
        lines = [line for proposal in proposals for line in _shown(proposal, proposal.name)]
        finish([*lines, READ_THEM, "Then run `seobandit approve NAME` or `seobandit reject NAME`."], [])
    elif output.is_preview(out):
        if len({one.site.property for one in waiting}) > 1:
            raise UserError(output.ONE_CLIENT)
        output.write_preview(out, loaded, waiting[0].site, proposals)
        say(f"Wrote a preview of {count(len(proposals), 'test')} to {out}.")
    else:
        check_destination(out)
        output.write_proposals(out, proposals)
        say(f"Wrote the drafts of {count(len(proposals), 'test')} to {out}. {READ_THEM}")
        say(f"Type yes under “approved” beside each page to test, and run: {command_line('add', '--from', str(out))}")


@command
@names_argument
@all_option
@site_option
def approve(names: tuple[str, ...], everything: bool, site: str | None) -> None:
    """Start the next rounds that you have read.

    \b
    Example:
      seobandit approve /shoes /socks
      seobandit approve --all
    """
    approved = approve_offers(settings(), _chosen(names, everything, site))
    lines = [line for proposal in approved.started for line in _shown(proposal, f"Added {proposal.name}")]
    if lines:
        lines.append("Nothing on the site has changed yet. Testing starts with the next `seobandit run`.")
    finish(lines, approved.failures)


@command
@names_argument
@all_option
@site_option
def reject(names: tuple[str, ...], everything: bool, site: str | None) -> None:
    """Turn down next rounds.

    Their pages get no more drafts until you have tested them again.

    \b
    Example:
      seobandit reject /shoes
    """
    finish(
        [f"Rejected {proposal.name}" for proposal in reject_offers(settings(), _chosen(names, everything, site))], []
    )


def _chosen(names: tuple[str, ...], everything: bool, site: str | None) -> list[Waiting]:
    if bool(names) == everything:
        raise click.UsageError("Give the names that `seobandit drafts` shows, or else --all.")
    waiting = read_waiting(settings(), site)
    if everything and not waiting:
        say(NOTHING_WAITS)
    return waiting if everything else named(waiting, names)


def _shown(proposal: Proposal, heading: str) -> Iterator[str]:
    yield heading
    indent = "    " if proposal.group else "  "
    for page in proposal.pages:
        if proposal.group:
            yield f"  {page.url}"
        yield f"{indent}The {proposal.field} now: {page.current(proposal.field) or NO_DESCRIPTION}"
        for draft in page.drafts:
            about = f"idea: {draft.idea}; source: {draft.source}; {width(draft.text, proposal.field)} pixels"
            yield f"{indent}Draft: {draft.text or NO_DESCRIPTION}  ({about})"
