"""`init`'s questions about the publisher, the email and the clients."""

import re
from pathlib import Path
from typing import Any

from seobandit.basics.errors import UserError
from seobandit.onboarding.account import domain_of
from seobandit.onboarding.interview import Interview, as_setting, file_not_in, option, typed_path, valid_as
from seobandit.pages.urls import property_url
from seobandit.reports.mail import PORTS
from seobandit.settings.model import EmailSettings, SiteSettings
from seobandit.settings.publishers import CloudflareSettings, ShopifySettings, WordPressSettings

PUBLISHERS = {
    "manual": "you paste each text into the CMS, when seobandit asks",
    "file": "a JSON file that the site's templates read",
    "wordpress": "through seobandit's plugin",
    "shopify": "through the Admin API",
    "cloudflare": "through a Worker, in front of any site",
}
EMAIL_FLAGS = ("email_to", "email_from", "email_frequency", "smtp_host", "smtp_port", "smtp_security", "smtp_user")
EMAIL_LATER = (
    "To get the emails, add [email] to the settings, as docs/reports.md shows. "
    "Until then, they are saved in the folder called emails."
)


def ask_publisher(interview: Interview, site_property: str, folder: Path, files_in_use: set[Path]) -> dict[str, str]:
    kind = _kind(interview)
    found = {"kind": kind}
    match kind:
        case "file":
            found |= _files(interview, folder, files_in_use)
        case "wordpress":
            found["url"] = interview.ask(
                "wordpress_url",
                "What is the address of WordPress's home page?",
                property_url(site_property),
                valid_as(WordPressSettings, "url"),
            )
            found["username"] = interview.ask("wordpress_user", "Which WordPress user, an Editor, makes the changes?")
            found["password_env"] = interview.secret(
                "WORDPRESS_PASSWORD", "application password from WordPress's Users > Profile"
            )
            interview.steps.append("Run `seobandit companion wordpress`, and install the plugin that it writes.")
        case "shopify":
            question = "What is the store's NAME.myshopify.com address?"
            found["shop"] = interview.ask("shopify_shop", question, check=valid_as(ShopifySettings, "shop"))
            question = "What is the app's client ID? (Enter if you have an access token instead)"
            if client_id := interview.ask("shopify_client_id", question, ""):
                found["client_id"] = client_id
                found["client_secret_env"] = interview.secret("SHOPIFY_CLIENT_SECRET", "app's secret")
            else:
                found["token_env"] = interview.secret("SHOPIFY_TOKEN", "Shopify access token")
        case "cloudflare":
            for name, what in (("account_id", "Cloudflare account"), ("namespace_id", "KV namespace")):
                check = valid_as(CloudflareSettings, name)
                found[name] = interview.ask(f"cloudflare_{name}", f"What is the ID of the {what}?", check=check)
            found["token_env"] = interview.secret("CLOUDFLARE_API_TOKEN", "Cloudflare API token")
            interview.steps.append(
                f"Run `seobandit companion cloudflare`, and put that Worker in front of {domain_of(site_property)}."
            )
    return found


def _kind(interview: Interview) -> str:
    def known(answer: str) -> str:
        if (kind := answer.partition(":")[0].lower()) not in PUBLISHERS:
            raise UserError(f"Choose from {', '.join(PUBLISHERS)}.")
        return kind

    # --wordpress-url, for one, implies its publisher.
    first_words = {flag: flag.split("_")[0] for flag in interview.flags if interview.given(flag)}
    implied = {flag: word for flag, word in first_words.items() if word in PUBLISHERS}
    kind = interview.flag("publisher", known) or next(iter(implied.values()), "")
    if strays := [flag for flag in implied if implied[flag] != kind]:
        raise UserError(f"{option(strays[0])} does not go with the {kind} publisher. A site has one publisher.")
    choices = [f"{name}: {what}" for name, what in PUBLISHERS.items()]
    return kind or interview.choose(
        "publisher", "How will new titles and descriptions reach the site?", choices, "manual", known
    )


def _files(interview: Interview, folder: Path, in_use: set[Path]) -> dict[str, str]:
    usual = file_not_in(in_use, folder / "descriptions.json")
    answer = interview.ask("file_path", "Which file will the site read?", as_setting(usual, Path.cwd()))
    path = typed_path(answer)
    files = {"path": path, "titles": _beside(path, "titles"), "originals": _beside(path, "originals")}
    interview.steps.append(
        f"Have the site's templates read {path}, {files['titles'].name} and {files['originals'].name}, as the recipes "
        "in docs/publishers/file.md do. Without the originals, a test would hide your own later edit of its page."
    )
    return {setting: as_setting(file, folder) for setting, file in files.items()}


def _beside(descriptions: Path, kind: str) -> Path:
    """The manual's recipes read titles.json and originals.json beside descriptions.json."""
    name = descriptions.name
    own = name.replace("descriptions", kind) if "descriptions" in name else f"{descriptions.stem}_{kind}.json"
    return descriptions.parent / own


def _split_addresses(answer: str) -> list[str]:
    return [valid_as(EmailSettings, "from")(part.strip()) for part in re.split("[,;]", answer) if part.strip()]


def _checked_addresses(answer: str) -> str:
    return ",".join(_split_addresses(answer))


def ask_email(interview: Interview) -> dict[str, Any] | None:
    def ask(flag: str, setting: str, question: str, default: str | None = None) -> str:
        return interview.ask(flag, question, default, valid_as(EmailSettings, setting))

    wanted = any(map(interview.given, EMAIL_FLAGS))
    question = "Which addresses get the reports?" + ("" if wanted else " (Enter for no email)")
    if not (to := _split_addresses(interview.ask("email_to", question, None if wanted else "", _checked_addresses))):
        return None
    later = "" if wanted else "; Enter to skip email for now"
    question = f"Which mail server sends them? (Gmail's is smtp.gmail.com{later})"
    if not (host := interview.ask("smtp_host", question, None if wanted else "", _host)):
        interview.steps.append(EMAIL_LATER)
        return None
    security = interview.flag("smtp_security", valid_as(EmailSettings, "security"))
    port = ask("smtp_port", "port", "On which port?", str(PORTS[security or "starttls"]))
    security = security or {"587": "starttls", "465": "ssl"}.get(port, "")
    security = security or ask("smtp_security", "security", "With which security: starttls, ssl or none?", "starttls")
    email: dict[str, Any] = {"host": host, "port": int(float(port)), "security": security}
    if username := ask("smtp_user", "username", "With which user name? (Enter if it needs none)", ""):
        email["username"] = username
        email["password_env"] = interview.secret("SMTP_PASSWORD", "mail server's password")
    email["from"] = ask("email_from", "from", "From which address?", username if "@" in username else to[0])
    email["to"] = to
    question = "How often should the summary come: daily or weekly? Verdicts and problems never wait."
    email["frequency"] = ask("email_frequency", "frequency", question, EmailSettings.model_fields["frequency"].default)
    return email


def ask_clients(interview: Interview) -> dict[str, Any]:
    def language(answer: str) -> str:
        return valid_as(SiteSettings, "language")(answer.lower())

    question = "Which of the client's addresses get this site's results? (Enter for none)"
    clients = _split_addresses(interview.ask("clients", question, "", _checked_addresses))
    if not clients:
        return {"language": interview.flag("language", language)}
    question = "In which language: en (English), de (German), fr (French) or es (Spanish)?"
    return {"clients": clients, "language": interview.ask("language", question, "en", language)}


def _host(answer: str) -> str:
    if re.search(r"[\s/@]", answer) or answer.count(":") == 1:
        raise UserError("Give the server's name alone, such as smtp.example.com, with no port.")
    return answer
