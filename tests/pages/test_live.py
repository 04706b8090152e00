import httpx2
import pytest

from seobandit.pages.download import Download
from seobandit.pages.live import Broken, Healthy, Unknown, read_page
from seobandit.pages.markup import TAGS_PARSED_IN_FULL, parse

PAGE = '<title>Shoes</title><META NAME="Description" content="Café &amp; more">'
DESCRIPTION = '<meta name="description" content="Five ways to fix it.">'
ARTICLE = "<p>A step that takes some explaining.</p>" * 40


def read(body=PAGE, status=200, headers=None):
    request = httpx2.Request("GET", "https://shop.example/men/shoes")
    return read_page(Download(httpx2.Response(status, headers=headers, request=request), body))


@pytest.mark.parametrize(
    "answer",
    [
        {},
        {"body": PAGE.replace("Shoes", "\n  Shoes\t") + "<title>Another</title>"},
        {"body": f'{PAGE}<link rel="canonical" href="shoes"><body><svg><title>Icon</title></svg>'},
        {"body": f'<base href="/"><link rel="canonical" href="men/shoes">{PAGE}'},
        {"body": f'{PAGE}<meta name="description" content="Café &amp;  more">'},
        {"headers": {"X-Robots-Tag": "bingbot: noindex, nofollow"}},
        {"body": f'{PAGE}<meta name="robots" content="max-image-preview: none, max-snippet:-1">'},
        {"body": f'{PAGE}<base href="/"><meta http-equiv="refresh" content="5;">'},
        {"body": f'{PAGE}<meta http-equiv="refresh" content="10">'},
        {"body": f'{PAGE}<meta http-equiv="refresh" content="1800; url=/signed-out">'},
        {"body": f'{PAGE}<noscript><meta http-equiv="refresh" content="0; url=/no-scripts"></noscript>'},
        {"body": "<body>" + "<div>" * 100_000 + f"<svg><title>Icon</title></svg><!-- {DESCRIPTION} -->{PAGE}"},
    ],
    ids=range(12),
)
def test_a_healthy_page_gives_its_title_and_description(answer):
    assert read(**answer) == Healthy("Shoes", ("Café & more",))


@pytest.mark.parametrize("tag", ["div", "b", "svg"])
def test_deep_nesting_is_flattened(tag):
    assert len(parse(f"<{tag}>" * 100_000).css(tag)) == TAGS_PARSED_IN_FULL


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 404}, "not found"),
        ({"status": 301, "headers": {"Location": "/boots"}}, "redirects to https://shop.example/boots"),
        ({"status": 308, "headers": {"Location": "/boots"}}, "redirects to"),
        ({"body": f'{PAGE}<meta http-equiv="refresh" content="0; url=/boots">'}, "to https://shop.example/boots"),
        ({"body": """<meta http-equiv="Refresh" content="0;URL='boots'">"""}, "to https://shop.example/men/boots"),
        ({"headers": {"Refresh": "0; /boots"}}, "redirects to"),
        ({"body": f'{PAGE}<meta name="Googlebot" content="NOINDEX,follow">'}, "noindex"),
        ({"headers": {"X-Robots-Tag": "googlebot: noindex"}}, "noindex"),
        ({"body": f'{PAGE}<meta name="robots" content="max-snippet: 0">'}, "nosnippet"),
        ({"body": f'{PAGE}<link rel="canonical" href="/boots">'}, "canonical"),
        ({"body": f'{PAGE}<base href="/women/"><link rel="canonical" href="shoes">'}, "/women/shoes"),
        ({"headers": {"Link": '</boots>; rel="canonical"'}}, "canonical"),
    ],
)
def test_a_page_whose_description_google_will_not_show_is_broken(answer, cause):
    page = read(**answer)
    assert isinstance(page, Broken)
    assert cause in page.reason


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 503}, "503"),
        ({"status": 403}, "firewall"),
        ({"status": 403, "headers": {"cf-mitigated": "challenge"}}, "IP Access rule"),
        ({"status": 202}, "202"),
        ({"body": ""}, "empty"),
        ({"body": '<title>Just a moment...</title><meta name="robots" content="noindex">'}, "robots"),
        ({"body": "<title>Attention Required! | Cloudflare</title>"}, "robots"),
        ({"body": f"<title>Access Denied</title>{DESCRIPTION}"}, "robots"),
        ({"body": '<meta name="robots" content="noindex"><script src="/check.js"></script>'}, "robots"),
        ({"status": 302, "headers": {"Location": "/.well-known/sgcaptcha/"}}, "robots"),
        ({"body": '<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/">'}, "robots"),
        ({"status": 302, "headers": {"Location": "/de/men/shoes"}}, "redirects temporarily"),
        ({"status": 307, "headers": {"Location": "/de/men/shoes"}}, "redirects temporarily"),
        ({"body": f'{PAGE}<meta http-equiv="refresh" content="5; url=/boots">'}, "redirects temporarily"),
    ],
)
def test_a_failure_a_challenge_or_a_detour_says_nothing_about_the_page(answer, cause):
    page = read(**answer)
    assert isinstance(page, Unknown)
    assert cause in page.reason


@pytest.mark.parametrize(
    "body",
    [
        "<title>Back soon</title><h1>Down for maintenance</h1>",
        "<title>Back soon</title>",
        "<title>Maintenance</title><p>Briefly unavailable for scheduled maintenance. Check back in a minute.",
        f"<title>Acme</title>{DESCRIPTION}<h1>We’ll be back soon!</h1>",
        f'<title>Site is undergoing maintenance – Acme</title>{DESCRIPTION}<meta name="robots" content="noindex">',
        '<title>Coming Soon | Acme</title><link rel="canonical" href="/">',
        f"<title>Acme</title><style>{'p {color: red} ' * 500}</style><h1>Wartungsmodus</h1>",
        "<title>Site en maintenance</title>",
    ],
    ids=range(8),
)
def test_a_maintenance_notice_says_nothing_about_the_page(body):
    assert read(body) == Unknown("shows a maintenance notice in place of its content.")


@pytest.mark.parametrize(
    "body",
    [
        f"<title>Access Denied – how to fix this Windows error</title>{DESCRIPTION}<h1>Five fixes</h1>",
        f"<title>Access Denied – how to fix this Windows error</title>{ARTICLE}",
        f"<title>Just a Moment | Wedding photography</title>{DESCRIPTION}",
        f"<title>CAPTCHA</title>{DESCRIPTION}{ARTICLE}",
        f"<title>Maintenance | Acme Boilers</title>{DESCRIPTION}<h1>Maintenance</h1>",
        f"<title>Coming soon – Odeon</title>{DESCRIPTION}",
        f"<title>Maintenance mode: a guide</title><h1>Maintenance mode</h1>{ARTICLE}",
        "<title>Bicycle maintenance</title><h1>Back soon in stock</h1>",
    ],
    ids=range(8),
)
def test_a_real_page_may_have_a_title_like_a_notice(body):
    assert isinstance(read(body), Healthy)
