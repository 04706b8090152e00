"""On Shopify our text replaces the page's own, so the stored original must follow its prices."""

import pytest

from tests.bot import B
from tests.publishers.sites.shopify import shopify_site

pytestmark = pytest.mark.slow

PATH = "/products/boots"
OWN, OURS = "Waterproof boots from £49.", "Free delivery on boots, from £49."


@pytest.fixture
def store(bot, monkeypatch):
    with shopify_site() as store:
        store.host, url = "127.0.0.1", bot.shop.url(PATH)
        bot.shop.add_page(PATH, "Boots", OWN, history_days=20)
        store.create(url, OWN)
        monkeypatch.setattr(bot.site, "description", lambda path: store.shown(url)[0])
        bot.configure(site=f'publisher = {{ kind = "shopify", shop = "{store.settings["shop"]}" }}')
        bot.add(PATH, [OURS])
        yield store


def test_a_running_test_carries_on_when_the_owner_changes_the_price_in_our_text(bot, store):
    bot.run_until(lambda: bot.live(PATH) == OURS)
    store.edit(bot.shop.url(PATH), OURS.replace("49", "69"))
    bot.run(days_later=1)
    assert (bot.test(PATH)["state"], bot.open_notices()) == ("running", set())
    bot.call("stop", PATH)
    assert bot.live(PATH) == OWN.replace("49", "69")


def test_the_first_text_comes_back_with_today_s_price(bot, store):
    bot.call("stop", PATH, "--keep", "A")
    bot.call("variant", PATH, "--edit", "A", OURS.replace("49", "59"))
    bot.add(PATH, [B])
    store.edit(bot.shop.url(PATH), OURS.replace("49", "69"))
    bot.run()
    bot.call("stop", PATH, "--first")
    assert bot.live(PATH) == OWN.replace("49", "69")
