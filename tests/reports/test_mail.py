import smtplib
import socket
import ssl
from contextlib import closing, contextmanager
from email import message_from_bytes, policy
from io import BytesIO
from zipfile import ZipFile

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from hypothesis import example, given, settings
from hypothesis import strategies as st

from seobandit.basics.errors import ServiceError, UserError
from seobandit.reports.mail import build, check_smtp, explain_refusals, send_test_email
from seobandit.settings.model import EmailSettings
from tests.standins import FaultyMailbox

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")


def email_settings(**given):
    return EmailSettings.model_validate({"host": "127.0.0.1", "from": "bot@example.com", "to": "a@example.com"} | given)


@pytest.fixture
def serve(tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    monkeypatch.setenv("SMTP_PASSWORD", "right")

    @contextmanager
    def serve(security, issuer=authority, name="127.0.0.1", refusal="535 5.7.8 Username and Password not accepted"):
        mailbox, context = FaultyMailbox(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        mailbox.logins = []
        issuer.issue_cert(name).configure_cert(context)

        def sign_in(server, session, envelope, mechanism, login):
            mailbox.logins.append(login)
            right = login == (b"bot", b"right")
            return AuthResult(success=right, handled=False, message=None if right else refusal)

        tls = {"ssl": {"ssl_context": context}, "starttls": {"tls_context": context}, "none": {}}[security]
        login = {"authenticator": sign_in, "auth_required": True, "auth_require_tls": security == "starttls"}
        server = Controller(mailbox, "127.0.0.1", mailbox.port, server_hostname="localhost", **tls, **login)
        server.start()
        try:
            yield mailbox, email_settings(port=mailbox.port, security=security, username="bot")
        finally:
            server.stop()

    return serve


@pytest.mark.parametrize("security", ["starttls", "ssl", "none"])
def test_mail_is_sent_after_a_login_with_no_look_up_of_this_machine(serve, monkeypatch, security):
    with serve(security) as (mailbox, chosen):
        monkeypatch.setattr(socket, "getfqdn", lambda *_: pytest.fail("it looked up its own name"))
        check_smtp(chosen)
        assert not mailbox.messages
        send_test_email(chosen)
    assert [mail["To"] for mail in mailbox.messages] == ["a@example.com"] and len(mailbox.logins) == 2


@pytest.mark.parametrize("security", ["starttls", "ssl"])
@pytest.mark.parametrize("fault", [{"issuer": trustme.CA()}, {"name": "elsewhere.example"}])
def test_an_untrusted_certificate_gets_no_password_and_no_mail(serve, security, fault):
    with serve(security, **fault) as (mailbox, chosen), pytest.raises(ServiceError, match="cannot be trusted"):
        send_test_email(chosen)
    assert not mailbox.logins and not mailbox.messages


@pytest.mark.parametrize("security", ["starttls", "ssl"])
def test_a_python_with_no_certificates_of_its_own_can_send(serve, monkeypatch, tmp_path, security):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    monkeypatch.setattr("certifi.where", lambda: str(tmp_path / "authority.pem"))
    with serve(security) as (mailbox, chosen):
        send_test_email(chosen)
    assert len(mailbox.messages) == 1


def test_the_stand_in_hangs_up_on_a_greeting_that_googles_relay_refuses():
    with FaultyMailbox() as mailbox, closing(smtplib.SMTP("127.0.0.1", mailbox.port, "[127.0.0.1]")) as server:
        assert server.ehlo()[0] == 421
        with pytest.raises(smtplib.SMTPServerDisconnected):
            server.noop()


def test_microsofts_refusal_after_the_login_is_explained_too():
    assert "Microsoft 365" in explain_refusals({"a@example.com": (550, b"5.7.30 Basic is not supported")}, True)


def test_a_server_without_starttls_gets_no_password(serve):
    with serve("none") as (mailbox, chosen), pytest.raises(ServiceError, match="STARTTLS"):
        check_smtp(chosen.model_copy(update={"security": "starttls"}))
    assert not mailbox.logins


def test_a_password_never_leaves_the_machine_unencrypted(monkeypatch):
    monkeypatch.setattr("smtplib.SMTP", lambda *_: pytest.fail("it connected"))
    with pytest.raises(UserError, match="unencrypted"):
        check_smtp(email_settings(host="smtp.example.com", security="none", username="bot"))


@pytest.mark.parametrize(
    ("refusal", "fix"),
    [
        ("535 5.7.8 Not accepted", "app password"),
        ("535 5.7.139 Basic is disabled", "Microsoft 365"),
        ("550 5.7.30 Basic authentication is not supported for Client Submission", "Microsoft 365"),
    ],
)
def test_a_refused_login_names_the_fix_and_not_the_password(serve, monkeypatch, refusal, fix):
    monkeypatch.setenv("SMTP_PASSWORD", "hunter2")
    with serve("starttls", refusal=refusal) as (_, chosen), pytest.raises(ServiceError, match=fix) as raised:
        check_smtp(chosen)
    assert "hunter2" not in str(raised.value)


def test_a_server_that_is_down_is_named(serve):
    with serve("none") as (_, chosen):
        pass
    with pytest.raises(ServiceError, match=f"127.0.0.1:{chosen.port} could not be used"):
        check_smtp(chosen)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(max_size=120))
@example("Shoes\r\nBcc: spy@example.com")
@example("=?utf-8?q?Shoes=0D=0ABcc:_spy@example.com?=")
def test_a_name_in_the_subject_adds_no_header(name):
    plain, named = (build(email_settings(), ["a@example.com"], f"Winner on {part}", "") for part in ("x", name))
    assert message_from_bytes(named.as_bytes(), policy=policy.default).keys() == plain.keys()
    assert named.as_bytes().isascii()


def test_names_and_domains_need_not_be_ascii():
    message = build(email_settings(**{"from": '"Müller, SEO" <bot@müller.example>'}), ["a@example.com"], "靴", "")
    read = message_from_bytes(message.as_bytes(), policy=policy.default)
    [sender] = read["From"].addresses
    assert (sender.display_name, sender.domain, read["Subject"]) == ("Müller, SEO", "xn--mller-kva.example", "靴")


def test_a_very_large_report_is_zipped():
    report = b"<p>A test</p>" * 500_000
    [part] = build(email_settings(), ["a@example.com"], "Report", "", "<p>", report).iter_attachments()
    assert ZipFile(BytesIO(part.get_content())).read("seobandit-report.html") == report


def test_a_deferred_test_email_is_not_promised_for_the_next_run():
    with FaultyMailbox() as mailbox, pytest.raises(ServiceError, match=r"That is temporary\. Try again later"):
        mailbox.down = True
        send_test_email(email_settings(port=mailbox.port, security="none"))
