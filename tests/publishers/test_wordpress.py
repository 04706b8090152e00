"""The companion plugin, in real WordPress."""

import httpx2
import pytest
from selectolax.lexbor import LexborHTMLParser

from seobandit.basics.errors import ServiceError
from seobandit.pages.snippet import Snippet
from seobandit.publishers.protocol import Failed
from tests.publishers.sites.servers import browser, descriptions_at

pytestmark = pytest.mark.integration

TAG = '<meta name="description" content="TEXT" />'
SEO_PLUGINS = {
    "in a buffer of its own": {"tag": f"<!-- SEO plugin -->\n\t{TAG[:-2]} class='seo-meta-tag' />", "buffered": True},
    "another spelling": {"tag": "<META content='TEXT' data-x='a>b' NAME=Description>"},
    "from a theme as well": {"tag": TAG + TAG},
    "among lookalikes": {
        "tag": f"<!-- <meta name='description' content='old'> --><script>'<meta name=description></head>'</script>{TAG}"
        '<meta property="og:description" content="name=description">'
    },
    "with curled quotes": {"texturize": True},
    "after a script of 2 MB": {"script_lines": 150_000},
}


def test_every_kind_of_page_is_overridden_and_the_owners_data_stays(wordpress):
    wordpress.pretend(theme="twentytwentythree")
    urls = [f"{wordpress.address}/{path}" for path in ("a-post/", "a-page/", "category/boots/", "")]
    for url, kind in zip(urls[:3], ("post", "page", "category"), strict=True):
        wordpress.create(url, "The original", kind)
    content, pages = wordpress.control("content"), [wordpress.test(url) for url in urls]
    assert wordpress.publisher().write([page.change(f"About {page.url}") for page in pages]) == {}
    assert [page.shown for page in pages] == [[f"About {url}"] for url in urls]
    assert wordpress.control("content") == content
    wordpress.publisher().write([page.change(None) for page in pages])
    assert [page.shown for page in pages] == [["The original"]] * 3 + [[]]


@pytest.mark.parametrize("plugin", SEO_PLUGINS.values(), ids=SEO_PLUGINS)
def test_there_is_one_escaped_tag_whatever_printed_the_original(wordpress, plugin):
    wordpress.pretend(**plugin)
    page = wordpress.new_test('The "original" -- it\'s here')
    text = '"><script>alert(1)</script> \\1 $1'
    page.publish(text)
    assert page.shown == [text]


def test_the_rest_of_the_page_is_untouched(wordpress):
    wordpress.pretend(**SEO_PLUGINS["among lookalikes"])
    page = wordpress.new_test()
    before = browser.get(page.url).text.replace(TAG.replace("TEXT", "The original"), "")
    page.publish("Challenger A")
    assert browser.get(page.url).text.replace(TAG.replace("TEXT", "Challenger A"), "") == before


@pytest.mark.parametrize("text", ["Under <5kg", "a\\b", "%%title%% shoes", "%title% shoes", "Buy #post_title"])
def test_text_that_an_seo_plugin_would_change_is_refused(wordpress, text):
    assert "SEO plugins" in wordpress.publisher().objection(Snippet(description=text))


def test_changes_and_restores_purge_the_page_caches(wordpress):
    page = wordpress.new_test()
    for text in ("Challenger A", None):
        wordpress.pretend(caches=True)
        page.publish(text)
        assert wordpress.control("purged") == [
            f"{cache} {page.url}" for cache in ("rocket", "super", "w3", "litespeed")
        ]


def test_a_cache_that_the_plugin_does_not_know_is_told_that_the_post_changed(wordpress):
    page = wordpress.new_test()
    wordpress.pretend(caches=False)
    page.publish("Challenger A")
    assert wordpress.control("purged") == ["everything "]


@pytest.mark.parametrize(
    "visit", [lambda url: f"{url}?utm_source=mail&fbclid=1", lambda url: url.replace("item", "Item")]
)
def test_no_visit_puts_the_original_into_the_cache(wordpress, visit):
    wordpress.pretend(page_cache=True)
    page = wordpress.new_test()
    page.publish("Challenger A")
    browser.get(visit(page.url))
    assert page.shown == ["Challenger A"]


def test_an_address_in_another_script_is_purged(wordpress):
    url = f"{wordpress.address}/%d0%be%d0%b1%d1%83%d0%b2%d1%8c/"
    wordpress.create(url, "The original")
    wordpress.pretend(page_cache=True)
    page = wordpress.test(url)
    page.publish("Challenger A")
    assert page.shown == ["Challenger A"]
    wordpress.pretend(caches=True)
    page.publish(None)
    assert f"litespeed {wordpress.address}/обувь/" in wordpress.control("purged")


def test_a_view_leaves_nothing_in_the_object_cache(wordpress):
    assert "<!-- missing: 0 -->" in browser.get(wordpress.new_test().url).text


def test_a_themes_second_title_goes(wordpress):
    wordpress.pretend(tag=f"{TAG}<title>From the theme</title>")
    page = wordpress.new_test()
    page.publish(title="Title A")
    assert wordpress.titles(page.url) == ["Title A"]
    assert "<svg><title>Logo</title>" in browser.get(page.url).text


def test_the_plugin_of_version_0_1_is_given_descriptions_but_no_titles(wordpress):
    assert wordpress.publisher().warnings() == []
    wordpress.pretend(old_plugin=True)
    publisher = wordpress.publisher()
    publisher.check()
    assert publisher.objection(Snippet(description="Challenger A")) is None
    assert "seobandit companion wordpress" in publisher.objection(Snippet("Title A"))
    assert "out of date" in publisher.warnings()[0]


def test_the_same_path_on_another_languages_domain_is_another_page(wordpress):
    wordpress.pretend(domain_per_language=True)
    page = wordpress.new_test("")
    page.publish("In English")
    assert page.shown == ["In English"]
    assert descriptions_at(page.url, Host="de.shop.example") == []


def test_deleting_the_plugin_leaves_nothing_behind(wordpress):
    wordpress.new_test().publish("Challenger A")
    assert wordpress.control("uninstall") == []


def test_a_page_of_another_site_is_refused(wordpress):
    url = "https://elsewhere.example/shoes/"
    assert "not part of the WordPress site" in wordpress.publisher().read([url])[url].reason


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ("passwords_off", "Wordfence"),
        ("header_stripped", "strips the Authorization"),
        ("plugin_inactive", "not active"),
    ],
)
def test_check_names_what_is_wrong_with_the_site(wordpress, fact, message):
    wordpress.pretend(**{fact: True})
    with pytest.raises(ServiceError, match=message):
        wordpress.publisher().check()


@pytest.mark.parametrize(("user", "message"), [("author", "role Editor"), ("editor", "password is wrong")])
def test_only_an_editor_with_the_right_password_may_write(wordpress, monkeypatch, user, message):
    page = wordpress.new_test()
    monkeypatch.setenv("WORDPRESS_PASSWORD", wordpress.passwords["author"])
    with pytest.raises(ServiceError, match=message):
        wordpress.publisher(username=user).put_entries({page.url: ""})


def test_wp_admin_lists_the_overrides_and_switches_them_off(wordpress):
    page, stopped = wordpress.new_test(), wordpress.new_test()
    page.publish("<b>Bold</b> claims")
    stopped.publish("Challenger A")
    with httpx2.Client(base_url=wordpress.address, trust_env=False, timeout=60) as editor:
        editor.post("/wp-login.php", data={"log": "editor", "pwd": "sign-in"})

        def press_the_switch():
            screen = LexborHTMLParser(editor.get("/wp-admin/tools.php?page=seobandit").text)
            form = {field.attributes["name"]: field.attributes["value"] for field in screen.css(".wrap form input")}
            assert editor.post("/wp-admin/admin-post.php", data=form | {"_wpnonce": "stale"}).status_code == 403
            assert editor.post("/wp-admin/admin-post.php", data=form).is_redirect
            return [[cell.text() for cell in row.css("td")] for row in screen.css(".wrap tr")]

        rows = press_the_switch()
        try:
            assert [page.url, "description", "<b>Bold</b> claims", "The original"] in rows
            assert page.shown == ["The original"]
            refused = wordpress.publisher().write([page.change("Challenger B"), stopped.change(None)])
            assert list(refused) == [page.url] and isinstance(refused[page.url], Failed)
            with pytest.raises(ServiceError, match="switched off"):
                wordpress.publisher().check()
        finally:
            press_the_switch()
    assert page.shown + stopped.shown == ["<b>Bold</b> claims", "The original"]
