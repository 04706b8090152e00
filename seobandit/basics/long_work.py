"""Work on many items: in batches, or with its progress shown."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sequence

lazy from rich import progress
lazy from rich.console import Console
lazy from rich.markup import escape

IDS_A_QUERY = 500
LONG_WORK = 20  # items

log = logging.getLogger(__name__)


def batches[Item](items: Sequence[Item], size: int = IDS_A_QUERY) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def track[Item](items: Iterable[Item], label: str, total: int) -> Iterable[Item]:
    """A bar in a terminal, and a log line anywhere else."""
    if total < LONG_WORK or not log.isEnabledFor(logging.INFO):
        return items
    if not sys.stderr.isatty():
        log.info("%s (%d)", label, total)
        return items
    return progress.track(items, escape(label), total, console=Console(stderr=True), transient=True)
