"""Sets up, removes and looks for the daily run in this computer's own scheduler."""

import os
import sys
from pathlib import Path

from seobandit.basics.errors import ServiceError
from seobandit.scheduling.job import Job, job_name, log_file
from seobandit.scheduling.launchd import Launchd
from seobandit.scheduling.system import Scheduler
from seobandit.scheduling.systemd import Systemd
from seobandit.scheduling.windows import TaskScheduler
from seobandit.settings.load import load_settings, saved_variables
from seobandit.settings.model import Settings
from seobandit.settings.secrets import variables_named

SCHEDULERS: dict[str, Scheduler] = {"systemd": Systemd(), "launchd": Launchd(), "windows": TaskScheduler()}
READ_BY_LIBRARIES = ("PGPASSWORD", "HTTPS_PROXY", "https_proxy", "SSL_CERT_FILE")


def own_scheduler() -> Scheduler:
    return SCHEDULERS[{"darwin": "launchd", "win32": "windows"}.get(sys.platform, "systemd")]


def definition(config: Path, scheduler: str) -> str:
    return SCHEDULERS[scheduler].definition(Job(config.absolute(), load_settings(config).schedule))


def install(config: Path) -> list[str]:
    """Returns what the user should know."""
    settings = load_settings(config)
    job = Job(config.absolute(), settings.schedule)
    scheduler = own_scheduler()
    try:
        remarks = scheduler.install(job)
    except (ServiceError, OSError) as error:
        raise ServiceError(
            f"The daily run could not be set up with {scheduler.title}. {error} "
            "`seobandit schedule` needs no scheduler: it stays up and runs every day."
        ) from error
    return [
        f"seobandit will run every day at {job.local_start:%H:%M} on this computer's clock.",
        "If the computer is asleep or off then, the run is made up afterwards.",
        *remarks,
        f"Each run is recorded in {log_file(job.config)}.",
        *(f"Put {name} in the .env file: scheduled runs do not see this terminal's." for name in _unsaved(settings)),
    ]


def remove(config: Path) -> str:
    """It reads no settings, so that it works for a folder that has moved."""
    if not own_scheduler().remove(job_name(config)):
        return f"This computer has no schedule for {config.absolute()}."
    return "The daily run is removed. Pages keep the texts that they have now; `seobandit stop --all` ends the tests."


def is_installed(config: Path) -> bool:
    return own_scheduler().is_active(job_name(config))


def _unsaved(settings: Settings) -> list[str]:
    """The variables that a run needs, and that only this terminal has."""
    needed = {*READ_BY_LIBRARIES, *variables_named(settings.model_dump())}
    return sorted(needed & os.environ.keys() - saved_variables(settings.folder).keys())
