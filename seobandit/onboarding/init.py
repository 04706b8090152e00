"""`init`: starts the settings file, or adds a site to it."""

import os
from pathlib import Path
from typing import Any

from seobandit.basics.errors import ServiceError, UserError
from seobandit.onboarding.document import Answers
from seobandit.onboarding.google_questions import ask_credentials, ask_property, how_to_sign_in
from seobandit.onboarding.interview import Interview, as_setting, option, valid_as
from seobandit.onboarding.questions import EMAIL_FLAGS, ask_clients, ask_email, ask_publisher
from seobandit.onboarding.saving import variables_set, write_settings
from seobandit.scheduling.install import install, is_installed
from seobandit.settings.load import load_settings
from seobandit.settings.model import GoogleSettings, Settings
from seobandit.store.copy import checked_address
from seobandit.words.wording import command_line


def set_up(config: Path, interview: Interview, in_terminal: bool) -> list[str]:
    """What was written, and what to do next."""
    old = load_settings(config) if config.exists() else None
    if old:
        _refuse_changes(old, interview, config)
        interview.tell(f"Adding a site to {config}. What is there stays as it is.")
    answers = _ask(interview, config.absolute().parent, old)
    write_settings(config, answers, interview.secrets)

    name = answers.site["property"]
    lines = [f"Added {name} to {config}." if old else f"Wrote {config}, for {name}."]
    if interview.secrets:
        lines.append(f"Secrets are kept in {config.parent / '.env'}, which only you can read.")
    if not old:  # whoever adds a site has already chosen how seobandit runs
        lines += _offer_schedule(config, interview, in_terminal)
    steps = [
        *interview.steps,
        f"Check every connection: seobandit doctor{' --send-test-email' if answers.email else ''}",
        "Find the pages worth testing, and get drafts: seobandit suggest --draft --out tests.xlsx",
    ]
    if not old and not is_installed(config):
        steps.append("Have it run every day: seobandit schedule --install")
    lines += ["", "Next:", *(f"  {number}. {step}" for number, step in enumerate(steps, 1))]
    found_by_default = [Path(name).absolute() for name in ("seobandit.toml", os.getenv("SEOBANDIT_CONFIG", ""))]
    if config.absolute() not in found_by_default:
        lines.append(f"Start each command with `{command_line('--config', config.as_posix())}`.")
    return lines


def _ask(interview: Interview, folder: Path, old: Settings | None) -> Answers:
    """Scripts pipe their answers in, so a new question goes after the others."""
    sites = old.sites if old else []
    publishers = [site.publisher.model_dump() for site in sites]
    interview.already_set = variables_set(folder)
    interview.taken = {value for fields in publishers for name, value in fields.items() if name.endswith("_env")}
    given_endpoint = interview.flag("api_endpoint", valid_as(GoogleSettings, "api_endpoint"))
    endpoint = old.google.api_endpoint if old else given_endpoint
    database = interview.flag("database", checked_address)

    credentials, client = ask_credentials(interview, folder, old)
    site: dict[str, Any] = {"property": ask_property(interview, credentials, endpoint, sites)}
    if old and credentials.resolve() != old.google.credentials.resolve():
        site["credentials"] = as_setting(credentials, folder)
    if not credentials.exists():
        interview.steps.append(how_to_sign_in(credentials, client, site["property"] if old else None))
    files = {fields["path"] for fields in publishers if "path" in fields}
    site["publisher"] = ask_publisher(interview, site["property"], folder, files)
    adds_email = old and not old.email and any(map(interview.given, EMAIL_FLAGS))
    email = ask_email(interview) if adds_email or not old else None
    site |= ask_clients(interview)
    if old:
        return Answers(site, email=email, agency=interview.given("agency"))
    agency = interview.ask("agency", "What is your agency's name, for the top of reports? (Enter for none)", "")
    google = {"credentials": as_setting(credentials, folder), "api_endpoint": endpoint}
    return Answers(site, database, google, email, agency)


def _refuse_changes(old: Settings, interview: Interview, config: Path) -> None:
    fixed: dict[str, str | None] = {"api_endpoint": old.google.api_endpoint, "database": old.database}
    if old.report.agency:
        fixed["agency"] = old.report.agency
    if email := old.email:
        fixed |= {"email_to": ",".join(email.to), "email_from": email.sender, "email_frequency": email.frequency}
        fixed |= {"smtp_host": email.host, "smtp_port": str(email.port)}
        fixed |= {"smtp_security": email.security, "smtp_user": email.username}
    for flag, value in fixed.items():
        if interview.given(flag) and interview.given(flag) != value:
            raise UserError(f"{option(flag)} would change {config} for every site, and init only adds. Edit the file.")


def _offer_schedule(config: Path, interview: Interview, in_terminal: bool) -> list[str]:
    """What was set up. Answers that are piped in never install anything."""
    if not in_terminal or not interview.agrees("Have this computer run seobandit every day?"):
        return []
    try:
        return install(config)
    except (ServiceError, UserError) as error:
        return [str(error)]
