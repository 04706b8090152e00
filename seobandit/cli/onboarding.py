"""`init`, `login` and `doctor`."""

import sys
from pathlib import Path

import click

from seobandit.cli.common import command, config_path, finish, say, site_option
from seobandit.words.wording import count
lazy from seobandit.onboarding.doctor import examine
lazy from seobandit.onboarding.init import set_up
lazy from seobandit.onboarding.interview import Interview
lazy from seobandit.onboarding.login import Browser, log_in

endpoint_option = click.option("--api-endpoint", metavar="URL", help="A proxy or a stand-in, in place of Google.")


@command
@click.option("--property", metavar="TEXT", help="sc-domain:example.com, or a URL prefix.")
@click.option("--credentials", metavar="FILE", help="A service account's key, a saved sign-in or an OAuth client.")
@click.option("--publisher", metavar="KIND", help="manual (the default), file, wordpress, shopify or cloudflare.")
@click.option("--file-path", metavar="FILE", help="The JSON file that the site reads.")
@click.option("--wordpress-url", metavar="URL", help="WordPress's home page.")
@click.option("--wordpress-user", metavar="NAME", help="The user whose application password is used.")
@click.option("--shopify-shop", metavar="HOST", help="NAME.myshopify.com")
@click.option("--shopify-client-id", metavar="ID", help="The app's client ID, unless it has an access token.")
@click.option("--cloudflare-account-id", metavar="ID", help="The account that has the Worker.")
@click.option("--cloudflare-namespace-id", metavar="ID", help="The Worker's KV namespace.")
@click.option("--email-to", metavar="ADDRESSES", multiple=True, help="Who gets the reports.")
@click.option("--email-from", metavar="ADDRESS", help="Who they come from.")
@click.option("--email-frequency", metavar="WORD", help="daily or weekly.")
@click.option("--smtp-host", metavar="HOST", help="The mail server.")
@click.option("--smtp-port", metavar="PORT", help="Its port.  [default: 587]")
@click.option("--smtp-security", metavar="KIND", help="starttls (the default), ssl or none.")
@click.option("--smtp-user", metavar="NAME", help="Its user name, if it needs one.")
@click.option("--clients", metavar="ADDRESSES", multiple=True, help="Who gets this site's results alone.")
@click.option("--language", metavar="CODE", help="Of what they read: en (the default), de, fr or es.")
@click.option("--agency", metavar="NAME", help="The name at the top of emails and reports.")
@click.option("--database", metavar="URL", help="A PostgreSQL address, in place of the SQLite file.")
@endpoint_option
@click.option("--no-input", is_flag=True, help="Ask nothing, even in a terminal.")
def init(no_input: bool, **flags: str | tuple[str, ...] | None) -> None:
    """Write the settings, or add a site to them.

    It asks for whatever the options leave open. No option takes a password: those are typed, or put in .env.

    \b
    Example:
      seobandit init
      seobandit init --property sc-domain:example.com --publisher file --no-input
    """
    given = {name: ",".join(value) if isinstance(value, tuple) else value for name, value in flags.items()}
    asks = not no_input and (_in_terminal() or not given["property"])  # answers may be piped in
    interview = Interview(given, _tell, _prompt if asks else None)
    finish(set_up(config_path(), interview, _in_terminal()), [])


@command
@click.argument("client_file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--site", help="Sign in for this site's own credentials: any unique part of its property.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Save the token here instead.")
@click.option("--no-browser", is_flag=True, help="Sign in on another computer, and paste the result here.")
@click.option("--timeout", type=click.IntRange(1), default=300, show_default=True, help="Seconds to wait for you.")
@endpoint_option
def login(
    client_file: Path | None,
    site: str | None,
    out: Path | None,
    no_browser: bool,
    timeout: int,
    api_endpoint: str | None,
) -> None:
    """Sign in to Google in the browser, with read-only access.

    CLIENT_FILE is the OAuth client that Google Cloud downloads; one beside the settings is found by itself.
    A service account's key needs no login.

    \b
    Example:
      seobandit login
      seobandit login client_secret.json --no-browser
    """
    browser = Browser(_tell, timeout, (lambda: click.prompt("Paste it here", err=True)) if no_browser else None)
    outcome = log_in(config_path(), browser, client_file, out, site, api_endpoint)
    finish(outcome.lines, outcome.failures)


@command
@site_option
@click.option("--send-test-email", is_flag=True, help="Also send an email to the addresses under [email].")
def doctor(site: str | None, send_test_email: bool) -> None:
    """Check every connection, and name the fix for each that fails.

    Nothing changes on the site or in the database.

    \b
    Example:
      seobandit doctor
      seobandit doctor --site example.com --send-test-email
    """
    heading, exit_codes = "", []
    for finding in examine(config_path(), site, send_test_email):
        if finding.site != heading:
            say(f"\n{(heading := finding.site)}")
        say(f"{finding.state:<8} {finding.link:<11} {finding.words}")
        exit_codes += [finding.exit_code] * bool(finding.exit_code)
    if exit_codes:
        say(f"\n{count(len(exit_codes), 'check')} failed. After a fix, run `seobandit doctor` again.", problem=True)
        click.get_current_context().exit(max(exit_codes))
    say("\nEvery check passed. `seobandit suggest --draft` finds the pages worth testing, and drafts their texts.")


def _in_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _tell(text: str) -> None:
    say(text, problem=True)


def _prompt(question: str, hidden: bool) -> str | None:
    hide = hidden and _in_terminal()
    try:
        return str(click.prompt(question, "", hide, show_default=False, prompt_suffix=" ", err=True))
    except click.Abort as abort:
        if _in_terminal() or not isinstance(abort.__context__, EOFError):
            raise
        _tell("")
        return None
