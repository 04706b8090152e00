"""Talks to the mail server."""

import re
import smtplib
import ssl
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, make_msgid, parseaddr
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import certifi
import idna

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.limits import is_loopback
from seobandit.settings.model import EmailSettings
from seobandit.settings.secrets import secret

PORTS = {"starttls": 587, "ssl": 465, "none": 25}
TIMEOUT_SECONDS = 60
REPORT_NAME = "seobandit-report"
SHEET_ENCODING = "utf-8-sig"  # or Excel would guess another
ZIP_ABOVE_BYTES = 5_000_000  # many mail servers stop at 10 MB, and encoding adds a third
PASSWORDS_ARE_OFF = re.compile(r"\b5\.7\.(30|139)\b")  # Microsoft 365's codes
MICROSOFT_FIX = (
    "Microsoft 365 refuses passwords for SMTP unless an administrator allows them, however they are typed. "
    "Ask yours to, or send through a relay such as Amazon SES, Postmark or Mailgun."
)

Refusals = dict[str, tuple[int, bytes]]


def check_smtp(settings: EmailSettings) -> None:
    """Connects and signs in, and sends nothing."""
    with connect(settings):
        pass


def send_test_email(settings: EmailSettings) -> None:
    message = build(settings, settings.to, "seobandit can send you email", "Your reports will arrive like this one.\n")
    with connect(settings) as server:
        if refused := send(server, message):
            raise ServiceError(explain_refusals(refused, retried=False))


def build(
    settings: EmailSettings,
    to: Sequence[str],
    subject: str,
    text: str,
    html: str = "",
    report: bytes | None = None,
    sheets: Mapping[str, str] | None = None,
) -> EmailMessage:
    message = EmailMessage(SMTP.clone(cte_type="7bit", max_line_length=74))
    sender = address(settings.sender)
    message["From"], message["To"] = sender, [address(recipient) for recipient in to]
    # Python would decode an "encoded word" in a test's name, line breaks and all.
    message["Subject"] = " ".join(subject.replace("=?", "= ?").split())
    message["Date"], message["Message-ID"] = format_datetime(clock.now()), make_msgid(domain=sender.domain)
    message["Auto-Submitted"] = "auto-generated"  # so that out-of-office replies stay away
    message.set_content(text, cte="quoted-printable")
    if html:
        message.add_alternative(html, subtype="html", cte="quoted-printable")
    for part in message.walk():
        if not part.is_multipart():  # smtplib puts ">" before a line that starts "From ", as a text to paste may
            part.set_payload(re.sub(r"(?m)^From ", "=46rom ", str(part.get_payload())))
    if report and len(report) > ZIP_ABOVE_BYTES:
        with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as archive:
            archive.writestr(f"{REPORT_NAME}.html", report)
        message.add_attachment(packed.getvalue(), "application", "zip", filename=f"{REPORT_NAME}.zip")
    elif report:
        message.add_attachment(report, "text", "html", filename=f"{REPORT_NAME}.html", params={"charset": "utf-8"})
    for name, sheet in (sheets or {}).items():
        message.add_attachment(sheet.encode(SHEET_ENCODING), "text", "csv", filename=name, params={"charset": "utf-8"})
    return message


def address(written: str) -> Address:
    name, mailbox = parseaddr(written)
    user, _, domain = mailbox.rpartition("@")
    return Address(name, user, domain if domain.isascii() else idna.encode(domain, uts46=True).decode())


@contextmanager
def connect(settings: EmailSettings) -> Iterator[smtplib.SMTP]:
    port = settings.port or PORTS[settings.security]
    if settings.username and settings.security == "none" and not is_loopback(settings.host):
        raise UserError(
            f'With security = "none", the password would go to {settings.host} unencrypted. '
            'Under [email], set security to "starttls" or "ssl".'
        )
    password = secret(settings.password_env) if settings.username else ""
    # Google's relay hangs up on "[127.0.0.1]", and smtplib's own look-up of this machine's name can take many seconds.
    greeting = address(settings.sender).domain
    try:
        server = (
            smtplib.SMTP_SSL(settings.host, port, greeting, timeout=TIMEOUT_SECONDS, context=_trusted_certificates())
            if settings.security == "ssl"
            else smtplib.SMTP(settings.host, port, greeting, TIMEOUT_SECONDS)
        )
        with closing(server):
            if settings.security == "starttls":
                server.starttls(context=_trusted_certificates())
            if settings.username:
                server.login(settings.username, password)
            yield server
            with suppress(OSError):  # the mail is through, however the goodbye goes
                server.quit()
    except (OSError, UnicodeError) as error:
        raise ServiceError(f"The mail server {settings.host}:{port} {_explain(error, settings)}") from error


def _trusted_certificates() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # python.org's Python for macOS starts with none of its own
    return context


def send(server: smtplib.SMTP, message: EmailMessage) -> Refusals:
    """The addresses that did not get it, each with the server's answer."""
    try:
        return server.send_message(message)
    except smtplib.SMTPRecipientsRefused as error:
        answer = next(iter(error.recipients.values()))  # a server that hangs up is not asked about the rest
        return {to.addr_spec: error.recipients.get(to.addr_spec, answer) for to in message["To"].addresses}
    except (smtplib.SMTPSenderRefused, smtplib.SMTPDataError) as error:
        return {to.addr_spec: (error.smtp_code, _words(error).encode()) for to in message["To"].addresses}


def explain_refusals(refused: Refusals, retried: bool) -> str:
    """`retried` is whether the next run will try again."""
    code, words = next(iter(refused.values()))
    said = words.decode(errors="replace")
    fix = "Check the address, that `username` may send as `from` under [email], and that attachments are allowed."
    if code < 500:
        fix = "That is temporary, so the next run tries again." if retried else "That is temporary. Try again later."
    elif PASSWORDS_ARE_OFF.search(said):
        fix = MICROSOFT_FIX
    return f"The mail server refused the email to {', '.join(refused)}: {code} {said}. {fix}"


def _words(error: smtplib.SMTPResponseException) -> str:
    words = error.smtp_error
    return " ".join((words.decode(errors="replace") if isinstance(words, bytes) else words).split())


def _explain(error: Exception, settings: EmailSettings) -> str:
    ports = 'Check host, port and security under [email]: "starttls" usually goes with 587, and "ssl" with 465.'
    match error:
        case smtplib.SMTPAuthenticationError():
            return f"refused the login of {settings.username}: {_words(error)}. {_login_fix(_words(error), settings)}"
        case ssl.SSLCertVerificationError():
            return (
                f"has a certificate that cannot be trusted ({error.verify_message}), so nothing was sent. "
                "Check `host` under [email]. For your own authority, name its certificate in SSL_CERT_FILE."
            )
        case UnicodeEncodeError():
            return "takes only plain ASCII in `username` and the password. Choose another password."
        case smtplib.SMTPResponseException():
            return f"answered {error.smtp_code} {_words(error)}. {ports}"
    return f"could not be used: {str(getattr(error, 'strerror', None) or error).rstrip('.')}. {ports}"


def _login_fix(words: str, settings: EmailSettings) -> str:
    if PASSWORDS_ARE_OFF.search(words) or settings.host.lower().endswith(("office365.com", "outlook.com")):
        return MICROSOFT_FIX
    return (
        f"Check `username` and {settings.password_env}. "
        "Gmail, Yahoo and iCloud need an app password, not the account's own."
    )
