import json
import re
import socket
import threading
from datetime import timedelta
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError
from seobandit.pages.urls import page_key
from seobandit.search_console import client, inspection, performance, transport
from seobandit.search_console.refusals import Denied, QuotaSpent, Throttled, Unavailable
from seobandit.simulation.standins.google import error
from seobandit.simulation.standins.server import Response, json_response


@pytest.fixture
def console(shop):
    shop.google.write_key(shop.folder / "key.json")
    shop.add_page("/shoes", "Shoes", "", history_days=10)
    return client.SearchConsole(shop.folder / "key.json", shop.google.origin)


def site_days(shop, console):
    return performance.site_days(console, shop.site_property, clock.today() - timedelta(30), clock.today())


def test_only_final_days_are_read_across_result_pages(shop, console, monkeypatch):
    monkeypatch.setattr(performance, "ROWS_A_REQUEST", 3)
    assert list(site_days(shop, console)) == [clock.today() - timedelta(back) for back in range(10, 2, -1)]
    assert shop.google.requests["query"] == 3


def test_a_saved_sign_in_works_too(shop, console):
    token = {"refresh_token": "r", "client_id": "i", "client_secret": "s", "token_uri": f"{shop.google.origin}/token"}
    (shop.folder / "token.json").write_text(json.dumps(token), encoding="utf-8")
    assert client.SearchConsole(shop.folder / "token.json", shop.google.origin).properties() == [shop.site_property]


def test_spellings_of_a_page_add_up_and_its_jump_links_do_not(shop, console):
    day, url = clock.today() - timedelta(5), shop.url("/café")
    shop.performance.days[day] |= {
        shop.url("/caf%C3%A9"): (1, 10, 2.0),
        shop.url("/caf%c3%a9"): (2, 30, 6.0),
        shop.url("/caf%C3%A9#menu"): (5, 40, 1.0),
        shop.url("/CAF%C3%A9"): (9, 90, 1.0),
    }
    assert performance.page_days(console, shop.site_property, [url], day, day) == {(page_key(url), day): (3, 40, 5.0)}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(st.characters(categories=["Ll", "Lo", "Nd"], include_characters="/()[]+*$|.'-"), max_size=60)))
def test_the_filters_match_every_page_however_google_spells_it(slugs):
    filters = [rule["expression"] for rule in performance.page_filters(f"https://a.example/{slug}" for slug in slugs)]
    assert all(len(expression.encode()) <= 4096 for expression in filters)
    for slug in slugs:
        for spelling in (slug, quote(slug), quote(slug).lower(), quote(slug, safe="/()[]+*$|'")):
            assert any(re.search(expression, f"https://a.example/{spelling}") for expression in filters)


def test_japanese_addresses_fit_the_filters(shop, console):
    day = clock.today() - timedelta(5)
    urls = [shop.url(f"/{'ランニングシューズ' * 4}{number}") for number in range(120)]
    shop.performance.days[day] |= dict.fromkeys(urls, (1, 10, 2.0))
    assert len(performance.page_days(console, shop.site_property, urls, day, day)) == 120


@pytest.mark.parametrize("expression", ["靴" * 1400, "(?<!a)b", "a(?=b)", r"(a)\1", r"\u9774"], ids=range(5))
def test_the_stand_in_refuses_the_filters_that_google_would(shop, console, expression):
    rule = {"dimension": "page", "operator": "includingRegex", "expression": expression}
    with pytest.raises(ServiceError, match="rejected a request"):
        performance.rows(console, shop.site_property, clock.today(), clock.today(), ["page"], [rule])


def test_a_thousand_long_urls_need_few_filters():
    urls = [f"https://a.example/a-long-category-name/and-a-long-product-name-with-number-{n}" for n in range(1000)]
    assert len(list(performance.page_filters(urls))) <= 11


@pytest.mark.parametrize(
    "fault",
    [
        error(500, "backendError", "Backend Error"),
        error(429, "rateLimitExceeded", "Too many requests"),
        error(403, "quotaExceeded", "Search Analytics QPS quota exceeded"),
        Response(502, b"<html>Bad gateway</html>"),
    ],
)
def test_what_can_succeed_is_retried(shop, console, fault):
    shop.google.faults["query"] = [fault, fault]
    assert len(site_days(shop, console)) == 8


@pytest.mark.parametrize(
    ("fault", "kind", "words", "requests"),
    [
        (error(403, "quotaExceeded", "Search Analytics load quota exceeded"), QuotaSpent, "quota", 1),
        (error(403, "forbidden", "User does not have sufficient permission"), Denied, "Add seobandit@demo", 1),
        (error(403, "accessNotConfigured", "API has not been used in project 1"), Denied, "not enabled", 1),
        (error(429, "rateLimitExceeded", "Too many requests"), Throttled, "quota", client.ATTEMPTS),
        (error(503, "backendError", "Unavailable"), Unavailable, "503", client.ATTEMPTS),
        (Response(200, b"<html>Sign in to the hotel's network</html>"), Unavailable, "network", client.ATTEMPTS),
    ],
)
def test_quota_is_told_from_permission(shop, console, fault, kind, words, requests):
    shop.google.outages["query"] = fault
    with pytest.raises(kind, match=words):
        site_days(shop, console)
    assert shop.google.requests["query"] == requests


def test_a_revoked_key_says_so(shop, console):
    shop.google.outages["token"] = json_response({"error": "invalid_grant", "error_description": "Revoked."}, 400)
    with pytest.raises(Denied, match="download a new one"):
        site_days(shop, console)


def test_a_time_out_is_retried_and_then_reported(shop, console, monkeypatch):
    monkeypatch.setattr(transport, "ANSWER_SECONDS", 0.2)
    shop.google.seconds["query"] = 1
    with pytest.raises(Unavailable, match="timed out"):
        site_days(shop, console)


def test_an_answer_that_trickles_is_given_up(shop, monkeypatch):
    given_up = threading.Event()

    def trickle(server):
        with server.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\nX: ")
            for _ in range(500):
                connection.sendall(b"x")
                given_up.wait(0.02)

    monkeypatch.setattr(transport, "ANSWER_SECONDS", 0.5)
    monkeypatch.setattr(client, "ATTEMPTS", 1)
    shop.google.write_key(key := shop.folder / "key.json")
    with socket.create_server(("127.0.0.1", 0)) as server:
        (thread := threading.Thread(target=trickle, args=[server], daemon=True)).start()
        with pytest.raises(Unavailable, match="timed out"):
            client.SearchConsole(key, f"http://127.0.0.1:{server.getsockname()[1]}/").properties()
        given_up.set()
        thread.join()


def test_the_environment_s_proxy_carries_every_request(shop, monkeypatch):
    monkeypatch.setenv("http_proxy", shop.google.origin)
    monkeypatch.setenv("no_proxy", "127.0.0.1")  # the token comes directly
    shop.google.write_key(key := shop.folder / "key.json")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        console = client.SearchConsole(key, f"http://localhost:{closed.getsockname()[1]}/")
        assert console.properties() == console.properties() == [shop.site_property]


def test_an_address_that_never_answers_is_passed_over_as_with_broken_ipv6(shop, console, monkeypatch):
    monkeypatch.setattr(transport, "CONNECT_SECONDS", 0.1)
    look_up = socket.getaddrinfo
    # Once its queue is full, this listener leaves each attempt to connect unanswered.
    with socket.create_server(("127.0.0.1", 0), backlog=0) as deaf, socket.create_connection(deaf.getsockname()):
        dead_address = look_up(*deaf.getsockname(), type=socket.SOCK_STREAM)
        monkeypatch.setattr(socket, "getaddrinfo", lambda *asked: dead_address + look_up(*asked))
        assert console.properties() == [shop.site_property]


def test_a_refused_connection_is_told_in_few_words(shop, console):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = client.SearchConsole(shop.folder / "key.json", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(Unavailable, match="reached: Connection refused"):
            nowhere.properties()


def test_a_netrc_file_does_not_replace_the_token(shop, console, monkeypatch):
    (shop.folder / "netrc").write_text("default login someone password secret", encoding="utf-8")
    monkeypatch.setenv("NETRC", str(shop.folder / "netrc"))
    assert console.properties() == [shop.site_property]


@pytest.mark.parametrize(("a_minute", "sleeps"), [(6, 0), (4, 2)])
def test_inspection_sleeps_only_when_the_window_is_full(shop, console, monkeypatch, a_minute, sleeps):
    waits = []
    monkeypatch.setattr(inspection.time, "sleep", waits.append)
    urls = [shop.url(f"/{number}") for number in range(6)]
    assert len(inspection.inspect_pages(console, shop.site_property, urls, a_minute).pages) == 6
    assert len([wait for wait in waits if wait > 30]) == sleeps


def test_inspection_stops_when_the_quota_is_spent(shop, console):
    shop.google.inspections_a_day = 5
    found = inspection.inspect_pages(console, shop.site_property, [shop.url(f"/{n}") for n in range(200)], 600)
    assert len(found.pages) <= 5
    assert isinstance(found.failure, Throttled)
    assert shop.google.requests["inspect"] <= 5 + inspection.AT_ONCE * client.ATTEMPTS
