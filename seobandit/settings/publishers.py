"""The `publisher` of a site."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator, model_validator

from seobandit.basics.limits import is_loopback
from seobandit.settings.secrets import secret
from seobandit.settings.section import LocalPath, Section


def _safe_for_credentials(address: str) -> str:
    url = address if "://" in address else f"https://{address}"
    parts = urlsplit(url)
    if not parts.hostname or parts.port == 0 or re.search(r"[\s?#]", url) or "@" in parts.netloc:
        raise ValueError("give a plain address, such as https://example.com, with no password or query in it")
    stays_on_this_computer = parts.scheme == "http" and is_loopback(parts.hostname)
    if parts.scheme != "https" and not stays_on_this_computer:
        raise ValueError("the address must start with https://, because credentials are sent to it")
    return url.rstrip("/")


def _cloudflare_id(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{32}", text):
        raise ValueError("give the ID of 32 digits and letters that Cloudflare's dashboard shows, not a name")
    return text


def _variable_name(text: str) -> str:
    # Errors name the variable, so a secret pasted here would end up in logs and emails.
    if not re.fullmatch(r"[A-Za-z_]\w*", text) or re.match("shp(at|ss|ca)_|cf[au]t_", text):
        raise ValueError("give the name of a variable in .env, not the secret itself")
    return text


SecureAddress = Annotated[str, AfterValidator(_safe_for_credentials)]
CloudflareId = Annotated[str, AfterValidator(_cloudflare_id)]
Variable = Annotated[str, AfterValidator(_variable_name)]


class ManualSettings(Section):
    kind: Literal["manual"] = "manual"


class FileSettings(Section):
    kind: Literal["file"] = "file"
    path: LocalPath = Path("descriptions.json")
    titles: LocalPath | None = None
    originals: LocalPath | None = None
    command: tuple[str, ...] = ()
    command_env: tuple[Variable, ...] = ()
    command_folder: LocalPath = Path()
    command_seconds: float = Field(600, gt=0, le=86_400)
    _secret_variables: frozenset[str] = frozenset()

    def withhold(self, variables: set[str]) -> None:
        self._secret_variables = frozenset(variables)

    def command_environment(self) -> dict[str, str]:
        """A site's build runs its owner's code, so it gets no secret but those that `command_env` names."""
        withheld = {name.upper() for name in self._secret_variables}  # Windows ignores the case of names
        ordinary = {name: value for name, value in os.environ.items() if name.upper() not in withheld}
        return ordinary | {name: secret(name) for name in self.command_env}

    @property
    def originals_path(self) -> Path:
        return self.originals or self.path.with_stem(f"{self.path.stem}_originals")

    @model_validator(mode="after")
    def _require_separate_files(self) -> Self:
        paths = [path.resolve() for path in (self.path, self.titles, self.originals_path) if path]
        if len(set(paths)) < len(paths):
            raise ValueError("`path`, `titles` and `originals` must be three different files")
        return self

    @field_validator("command", mode="before")
    @classmethod
    def _refuse_a_shell_line(cls, command: object) -> object:
        if isinstance(command, str):
            raise ValueError('no shell reads the command, so give it as a list of words: ["npm", "run", "deploy"]')
        return command


class WordPressSettings(Section):
    kind: Literal["wordpress"] = "wordpress"
    url: SecureAddress
    username: str = Field(min_length=1)
    password_env: Variable = "WORDPRESS_PASSWORD"


class ShopifySettings(Section):
    kind: Literal["shopify"] = "shopify"
    shop: SecureAddress
    token_env: Variable = "SHOPIFY_TOKEN"
    client_id: str | None = None
    client_secret_env: Variable = "SHOPIFY_CLIENT_SECRET"

    @field_validator("shop")
    @classmethod
    def _require_the_admin_host(cls, shop: str) -> str:
        is_at_shopify = re.fullmatch(r"https://[\w-]+\.myshopify\.com", shop.lower())
        if not (is_at_shopify or is_loopback(urlsplit(shop).hostname)):
            raise ValueError("give the store's NAME.myshopify.com address, shown under Settings > Domains")
        return shop

    @model_validator(mode="after")
    def _require_the_id_of_a_secret(self) -> Self:
        if "client_secret_env" in self.model_fields_set and not self.client_id:
            raise ValueError("`client_secret_env` needs the app's `client_id` beside it")
        return self


class CloudflareSettings(Section):
    kind: Literal["cloudflare"] = "cloudflare"
    account_id: CloudflareId
    namespace_id: CloudflareId
    token_env: Variable = "CLOUDFLARE_API_TOKEN"
    api_endpoint: SecureAddress = "https://api.cloudflare.com/client/v4"


PublisherSettings = Annotated[
    ManualSettings | FileSettings | WordPressSettings | ShopifySettings | CloudflareSettings,
    Field(discriminator="kind"),
]


class Credential(NamedTuple):
    setting: str
    variable: str
    opens: str  # the one site, store or app that it is for


def credential_of(publisher: PublisherSettings) -> Credential | None:
    """One token for Cloudflare may serve many sites, and goes only to Cloudflare."""
    if publisher.kind == "wordpress":
        return Credential("password_env", publisher.password_env, urlsplit(publisher.url).netloc.lower())
    if publisher.kind == "shopify" and publisher.client_id:
        return Credential("client_secret_env", publisher.client_secret_env, f"the app {publisher.client_id}")
    if publisher.kind == "shopify":
        return Credential("token_env", publisher.token_env, urlsplit(publisher.shop).netloc.lower())
    return None


def shared_secret(publisher: PublisherSettings, others: Sequence[PublisherSettings]) -> str | None:
    """The complaint, if another site takes its secret from the same variable."""
    own = credential_of(publisher)
    for other in filter(None, map(credential_of, others)):
        if own and other.variable == own.variable and other.opens != own.opens:
            return (
                f"{own.opens} and {other.opens} both use {own.variable}, so one would be sent the other's secret. "
                f'Give one of them a line of its own in .env, and add {other.setting} = "{own.variable}_2" '
                "to its publisher."
            )
    return None
