"""Reads a service account's key or a saved OAuth token. Never falls back on default credentials."""

import json
from functools import lru_cache
from pathlib import Path

from google.auth.credentials import Credentials
from google.oauth2 import credentials, service_account

from seobandit.basics.errors import UserError

SCOPES = ["https://www.googleapis.com/auth/webmasters.readonly"]
TOKEN_URI = "https://oauth2.googleapis.com/token"


def load_credentials(path: Path) -> Credentials:
    fix = "Download a service account's JSON key from Google Cloud, or run `seobandit login`."
    try:
        content = path.read_bytes()
        if json.loads(content).keys() & {"installed", "web"}:
            raise UserError(f"{path} is an OAuth client, not a sign-in. Run `seobandit login` with it.")
        return _credentials(content)
    except OSError as error:
        raise UserError(f"The Google credentials at {path} cannot be read: {error.strerror}. {fix}") from None
    except ValueError, KeyError, TypeError, AttributeError:
        raise UserError(f"{path} is neither a service account's key nor a saved sign-in. {fix}") from None


@lru_cache  # checking an RSA key is slow, and an agency's sites share one
def _credentials(content: bytes) -> Credentials:
    info = json.loads(content)
    found: Credentials
    if "refresh_token" in info:
        # The library's own reader would overwrite token_uri.
        found = credentials.Credentials(  # type: ignore[no-untyped-call]
            None,
            refresh_token=info["refresh_token"],
            client_id=info["client_id"],
            client_secret=info["client_secret"],
            token_uri=info.get("token_uri", TOKEN_URI),
            scopes=SCOPES,
        )
    else:
        found = service_account.Credentials.from_service_account_info(info, scopes=SCOPES)  # type: ignore[no-untyped-call]
    return found
