"""`login`: finds the OAuth client, keeps the token where the settings expect it, and tries it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from seobandit.basics.errors import ServiceError, UserError
from seobandit.onboarding import account, google_files
from seobandit.onboarding.saving import write_private
from seobandit.search_console.login import CLIENT_FIELDS, NEW_CLIENT, sign_in
from seobandit.settings.load import load_settings
from seobandit.settings.model import Settings
from seobandit.words.wording import command_line

WAIT_SECONDS = 300


@dataclass
class Browser:
    tell: Callable[[str], None]
    seconds: float = WAIT_SECONDS
    paste: Callable[[], str] | None = None


@dataclass
class LoginResult:
    lines: list[str]
    failures: list[str] = field(default_factory=list)


def log_in(
    config: Path,
    browser: Browser,
    client_file: Path | None,
    out: Path | None,
    site: str | None,
    api_endpoint: str | None,
) -> LoginResult:
    settings = load_settings(config) if config.exists() or site else None
    token = config.parent / google_files.TOKEN_NAME
    if settings:
        named = {settings.credentials_for(each) for each in settings.sites_named(site)}
        token = named.pop() if len(named) == 1 else settings.google.credentials
        api_endpoint = api_endpoint or settings.google.api_endpoint
    token = out or token
    served = _properties_using(token, settings) if settings else []
    if len(served) > 1 and google_files.kind_of(token) == "token":
        browser.tell(f"This replaces the sign-in of {len(served)} sites. To keep it and add another, use --out FILE.")
    save_sign_in(client_file or _only_client(config.parent, token), token, browser)

    outcome = LoginResult([f"Signed in. The token is in {token}; keep it as you would a password."])
    try:
        console = account.open_console(token, api_endpoint)
        visible = account.visible_properties(console)
    except (ServiceError, UserError) as error:
        outcome.failures.append(str(error))
        return outcome
    outcome.failures = [account.why_unseen(name, visible, None) for name in served if name not in visible]
    if visible:
        outcome.lines += ["This account can see:", *(f"  {name}" for name in visible)]
    elif not served:
        outcome.failures.append(f"This account sees no property. {account.how_to_get_access(None)}")
    if not outcome.failures:
        outcome.lines.append(_next_step(token, bool(served), bool(settings)))
    return outcome


def _properties_using(token: Path, settings: Settings) -> list[str]:
    return [site.property for site in settings.sites if settings.credentials_for(site).resolve() == token.resolve()]


def save_sign_in(client_file: Path, token: Path, browser: Browser) -> None:
    if token.exists() and google_files.kind_of(token) != "token":
        what = "is a service account's key" if google_files.kind_of(token) == "key" else "is not a saved sign-in"
        raise UserError(
            f"{token} {what}, and is never overwritten. To sign in as yourself, add --out {google_files.TOKEN_NAME}, "
            "then name that file as `credentials` in the settings."
        )
    signed_in = sign_in(_client(client_file), browser.tell, browser.seconds, browser.paste)
    write_private(token, json.dumps(signed_in).encode())
    if warning := google_files.expiry_warning(token):
        browser.tell(warning)


def _only_client(folder: Path, token: Path) -> Path:
    found = google_files.files_in(folder, "client")
    if len(found) == 1:
        return found[0]
    if google_files.kind_of(token) == "token":  # it remembers its client
        return token
    if found:
        raise UserError(f"There are several OAuth clients here. Name one: {command_line('login', str(found[0]))}")
    raise UserError(
        f"There is no OAuth client's file in {folder.absolute()}. {NEW_CLIENT} Put it in that folder, or name it: "
        "`seobandit login FILE`. A service account's key needs no login: `seobandit init` finds it."
    )


def _client(path: Path) -> dict[str, str]:
    found = google_files.contents(path)
    if "web" in found:
        raise UserError(f"{path} is a client of type Web application, which Google would refuse here. {NEW_CLIENT}")
    if google_files.kind_of(path) == "key":
        use = command_line("init", "--credentials", str(path))
        raise UserError(f"{path} is a service account's key, which needs no login. Run `{use}`.")
    client = found.get("installed", found)
    if isinstance(client, dict) and "client_id" in client and not client.get("client_secret"):
        raise UserError(f"{path} holds no client secret, so it was probably downloaded too late. {NEW_CLIENT}")
    if not isinstance(client, dict) or not all(isinstance(client.get(name), str) for name in CLIENT_FIELDS):
        raise UserError(f"{path} is not an OAuth client's file. {NEW_CLIENT}")
    return {name: client[name] for name in CLIENT_FIELDS}


def _next_step(token: Path, in_use: bool, has_settings: bool) -> str:
    if in_use:
        return "Next, run `seobandit doctor`."
    start = command_line("init", "--credentials", token.as_posix())
    if has_settings:
        return f"No site uses this token yet. Name it as `credentials` in the settings, or add a site: `{start}`."
    init_finds_it = google_files.files_in(Path(), "key", "token") == [token]
    return f"Next, run `{'seobandit init' if init_finds_it else start}`."
