"""Shopify's Admin GraphQL API: signing in, pacing, and the errors of a whole request."""

from collections.abc import Mapping
from typing import Any

from seobandit.basics.errors import ServiceError
from seobandit.publishers import api
from seobandit.settings.publishers import ShopifySettings
from seobandit.settings.secrets import secret

VERSION = "2026-10"
SCOPES_FIX = (
    "Give the app the scopes write_products and write_content, release that version and approve it in the store."
)
FIXES = {
    401: "The token is wrong or was revoked. Check it in .env, and that the app is still installed.",
    402: "The store is frozen until its bill is paid.",
    403: SCOPES_FIX,
    404: "Check `shop`: it is the store's NAME.myshopify.com address.",
}


class ShopifyAdmin:
    def __init__(self, settings: ShopifySettings) -> None:
        self.settings = settings
        self.api = api.Api(f"Shopify at {settings.shop}")
        self._token = ""
        self._dearest = 100  # points; enough for any request that a batch of changes makes

    def ask(self, operation: str, variables: Mapping[str, Any]) -> dict[str, Any]:
        for _ in range(api.ATTEMPTS):
            answer = self._post({"query": operation, "variables": variables})
            self._let_the_bucket_refill(answer)
            if "THROTTLED" not in _codes(answer):
                break
        if answer.status != 200 or answer.fields.get("errors") or not answer.fields.get("data"):
            said = "; ".join(str(error.get("message")) for error in _errors(answer)) or f"HTTP {answer.status}"
            fix = SCOPES_FIX if "ACCESS_DENIED" in _codes(answer) else FIXES.get(answer.status, "Try later.")
            raise ServiceError(f"{self.api.name} refused: {self.api.quote(said)}. {fix}")
        data: dict[str, Any] = answer.fields["data"]
        return data

    def _post(self, body: Mapping[str, Any]) -> api.Answer:
        reused = bool(self._token)
        self._token = self._token or self.api.hide(self._sign_in())
        url = f"{self.settings.shop}/admin/api/{VERSION}/graphql.json"
        answer = self.api.request("POST", url, {"X-Shopify-Access-Token": self._token}, json=body)
        if answer.status == 401 and reused:  # a token from client credentials lasts a day
            self._token = ""
            return self._post(body)
        return answer

    def _sign_in(self) -> str:
        if not self.settings.client_id:
            return secret(self.settings.token_env)
        form = {
            "grant_type": "client_credentials",
            "client_id": self.settings.client_id,
            "client_secret": self.api.hide(secret(self.settings.client_secret_env)),
        }
        answer = self.api.request("POST", f"{self.settings.shop}/admin/oauth/access_token", {}, data=form)
        if not (token := answer.fields.get("access_token")):
            said = self.api.quote(answer.fields.get("error_description", f"HTTP {answer.status}"))
            raise ServiceError(
                f"{self.api.name} gave no token: {said}. Check `client_id` and the secret. "
                "The app must be installed in the store, and belong to the same organization."
            )
        return str(token)

    def _let_the_bucket_refill(self, answer: api.Answer) -> None:
        """Waits until the dearest request so far would be allowed."""
        if cost := answer.fields.get("extensions", {}).get("cost"):
            bucket = cost["throttleStatus"]
            self._dearest = max(self._dearest, cost["requestedQueryCost"])
            if (lacking := self._dearest - bucket["currentlyAvailable"]) > 0:
                api.wait(lacking / bucket["restoreRate"])
        elif "THROTTLED" in _codes(answer):
            api.wait(2)


def _errors(answer: api.Answer) -> list[dict[str, Any]]:
    errors = answer.fields.get("errors") or []
    return errors if isinstance(errors, list) else [{"message": errors}]


def _codes(answer: api.Answer) -> set[str]:
    return {error.get("extensions", {}).get("code") for error in _errors(answer)}
