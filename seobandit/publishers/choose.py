"""From a site's settings to its publisher."""

from collections.abc import Mapping

from seobandit.publishers.protocol import Publisher
from seobandit.settings.publishers import PublisherSettings
lazy from seobandit.publishers.cloudflare import CloudflarePublisher
lazy from seobandit.publishers.file import FilePublisher
lazy from seobandit.publishers.manual import ManualPublisher
lazy from seobandit.publishers.shopify import ShopifyPublisher
lazy from seobandit.publishers.wordpress import WordPressPublisher


def publisher_for(settings: PublisherSettings, headers: Mapping[str, str]) -> Publisher:
    """`headers` get past the site's firewall, and go to the site alone."""
    match settings.kind:
        case "manual":
            return ManualPublisher()
        case "file":
            return FilePublisher(settings)
        case "wordpress":
            return WordPressPublisher(settings, headers)
        case "shopify":
            return ShopifyPublisher(settings)
        case "cloudflare":
            return CloudflarePublisher(settings)
