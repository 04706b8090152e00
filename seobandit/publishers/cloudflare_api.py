"""Cloudflare's API: signing in, and the errors of a whole request."""

from collections.abc import Mapping
from typing import Any

from seobandit.basics.errors import ServiceError
from seobandit.publishers.api import Api
from seobandit.settings.publishers import CloudflareSettings
from seobandit.settings.secrets import secret


class Refused(ServiceError):
    """Cloudflare answered, and said no."""


class CloudflareApi:
    def __init__(self, settings: CloudflareSettings) -> None:
        self.settings = settings
        self.api = Api("Cloudflare")

    def ask(self, method: str, path: str, fixes: Mapping[int, str] = {}, **content: Any) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self.api.hide(secret(self.settings.token_env))}"}
        answer = self.api.request(method, f"{self.settings.api_endpoint}/{path}", headers, **content)
        errors = answer.fields.get("errors") or ()
        if errors or not (answer.fields.get("success") or answer.fields.get("data")):  # GraphQL answers with `data`
            said = "; ".join(str(error.get("message")) for error in errors)
            fix = fixes.get(answer.status, "Try later.")
            raise Refused(f"Cloudflare refused: {self.api.quote(said) or f'HTTP {answer.status}'}. {fix}")
        return answer.fields
