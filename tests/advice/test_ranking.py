import numpy as np
import pytest

from seobandit.advice.curve import shortfall, usual_ctr
from seobandit.advice.groups import by_pattern


def true_ctr(position):
    return 0.3 * np.exp(-0.3 * np.minimum(position - 1, 9)) * np.minimum(10 / position, 1)


def made_up_site(pages, seed):
    rng = np.random.default_rng(seed)
    position = np.exp(rng.uniform(0, np.log(40), pages))
    impressions = np.ceil(rng.lognormal(5, 2, pages))
    clicks = rng.poisson(impressions * true_ctr(position) * rng.gamma(9, 1 / 9, pages))
    return clicks.astype(float), impressions, position


@pytest.mark.parametrize("seed", range(3))
def test_the_curve_is_the_sites_own_and_never_rises(seed):
    clicks, impressions, position = made_up_site(5000, seed)
    usual = usual_ctr(clicks, impressions, position)
    assert usual == pytest.approx(true_ctr(position), rel=0.15)
    assert (np.diff(usual[np.argsort(position)]) <= 0).all()


def test_a_giant_page_is_not_its_own_yardstick():
    clicks, impressions, position = made_up_site(100, 0)
    clicks[0], impressions[0], position[0] = 0, 1, 4
    without = usual_ctr(clicks, impressions, position)[0]
    clicks[0], impressions[0] = 1e7 * without / 2, 1e7
    assert usual_ctr(clicks, impressions, position)[0] == pytest.approx(without, rel=0.05)


def test_bad_luck_on_a_tiny_page_is_no_gain():
    tiny, modest, busy = shortfall(np.array([0, 30, 9000.0]), np.array([2, 60, 10_000.0]))
    assert tiny == 0
    assert 10 < modest < 30
    assert 750 < busy < 1000


def test_a_site_without_clicks_has_nothing_to_gain():
    assert not usual_ctr(np.zeros(2), np.ones(2), np.ones(2)).any()


def test_patterns_keep_sections_languages_and_depths_apart():
    paths = {
        "/products/*": ["/products/a", "/products/b/"],
        "/de/products/*": ["/de/products/a", "/de/products/b"],
        "/collections/*/products/*": ["/collections/x/products/a", "/collections/y/products/b"],
        "/*/*/*": ["/2025/01/a", "/2026/02/b"],
        "/*": ["/a", "/b"],
        "/item.php?*": ["/item.php?id=1", "/item.php?id=2"],
        "/café/*": ["/caf%C3%A9/a", "/caf%C3%A9/b"],
    }
    wanted = {f"example.com{name}": [f"https://example.com{path}" for path in own] for name, own in paths.items()}
    assert by_pattern(["https://example.com/", *(url for urls in wanted.values() for url in urls)]) == wanted
