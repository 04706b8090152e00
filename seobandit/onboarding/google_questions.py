"""`init`'s questions about Google: which credentials, and which property."""

from pathlib import Path

from seobandit.basics.errors import ServiceError, UserError
from seobandit.onboarding import account, google_files
from seobandit.onboarding.interview import Interview, as_setting, file_not_in, typed_path, valid_as
from seobandit.onboarding.login import Browser, save_sign_in
from seobandit.search_console.credentials import load_credentials
from seobandit.settings.model import GoogleSettings, Settings, SiteSettings
from seobandit.words.wording import command_line


def ask_credentials(interview: Interview, folder: Path, old: Settings | None) -> tuple[Path, Path | None]:
    """The file for the settings to name, which may not exist yet, and the OAuth client that can make it."""
    answer = _ask_for_a_file(interview, folder, old)
    path = typed_path(answer) if answer else folder / GoogleSettings().credentials
    if google_files.kind_of(path) != "client":
        return path, None
    named_in_settings = [old.credentials_for(site) for site in old.sites] if old else []
    token = file_not_in({*folder.glob("*.json"), *named_in_settings}, folder / google_files.TOKEN_NAME)
    if interview.agrees("Sign in to Google now, in this computer's browser?"):
        try:
            save_sign_in(path, token, Browser(interview.tell))
        except ServiceError as error:
            interview.tell(str(error))
    return token, path


def _ask_for_a_file(interview: Interview, folder: Path, old: Settings | None) -> str:
    found = google_files.files_in(folder, "key", "token")
    if old or not found:  # another site may need another account's sign-in
        found += google_files.files_in(folder, "client")
    names = [as_setting(path, Path.cwd()) for path in found]
    only_one = names[0] if len(names) == 1 else ""
    usual = as_setting(old.google.credentials, Path.cwd()) if old else only_one

    def readable(answer: str) -> str:
        path = typed_path(answer)
        may_come_later = answer == usual or interview.given("credentials")
        if may_come_later and not path.exists():
            return answer
        if google_files.kind_of(path) != "client":
            load_credentials(path)
        return answer

    if only_one and not old and not interview.given("credentials"):
        interview.tell(f"Found {only_one}, and will use it for Google.")
        return readable(only_one)
    if names:
        question = "Which Google credentials does this site use?"
        return interview.choose("credentials", question, names, usual or None, readable)
    question = "Where is the JSON file from Google Cloud, a service account's key or an OAuth client?"
    return interview.ask("credentials", question + ("" if usual else " (Enter to get it later)"), usual, readable)


def how_to_sign_in(credentials: Path, client: Path | None, own_site: str | None) -> str:
    options = ["--site", own_site] if own_site else []
    if client:
        return f"Sign in to Google: {command_line('login', client.as_posix(), *options)}"
    login = command_line("login", *options)
    return f"Save a service account's key as {credentials}, or run `{login}`. docs/google.md shows both ways."


def ask_property(interview: Interview, credentials: Path, endpoint: str | None, sites: list[SiteSettings]) -> str:
    visible, service_account = None, None
    if credentials.exists():
        console = account.open_console(credentials, endpoint or None)
        service_account = console.service_account
        interview.tell("Asking Google which properties the account can see.")
        try:
            visible = account.visible_properties(console)
        except ServiceError as error:
            interview.tell(f"{error}\nThe settings can be written all the same.")
            interview.steps.append(f"Get Google to answer. {error}")
    listed = {site.property for site in sites}
    offered = [name for name in visible or () if name not in listed]

    def new_property(answer: str) -> str:
        alike = [name for name in visible or () if account.domain_of(name) == account.domain_of(answer)]
        is_a_bare_domain = "://" not in answer and not answer.lower().startswith("sc-domain:")
        if is_a_bare_domain and len(alike) == 1:
            answer = alike[0]
        name = SiteSettings(property=valid_as(SiteSettings, "property")(answer)).property
        if name in listed:
            raise UserError(f"{name} is in the settings already. To change it, edit the file.")
        return name

    question = "Which property?"
    if not offered:
        question = "Which Search Console property? (such as sc-domain:example.com or https://www.example.com/)"
        if visible is not None and not interview.given("property"):
            what = "other property" if visible else "property"
            interview.tell(f"The account sees no {what}. {account.how_to_get_access(service_account)}")
    name = interview.choose("property", question, offered, offered[0] if len(offered) == 1 else None, new_property)
    if visible is not None and name not in visible:
        interview.steps.append(account.why_unseen(name, offered, service_account))
    return name
