"""Asks any OpenAI-compatible server for drafts, within the run's cap on requests."""

import json
import re
import time
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

lazy import openai

from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.limits import is_loopback
from seobandit.drafting.brief import Brief
from seobandit.drafting.ideas import Idea
from seobandit.drafting.prompts import answer_keys, page_prompt, rules
from seobandit.drafting.proposal import Draft, DraftSource
from seobandit.pages.text import tidy
from seobandit.settings.model import DraftingSettings, Settings, SiteSettings, SnippetField
from seobandit.settings.secrets import secret
from seobandit.words.wording import count

SECONDS_AN_ANSWER = 180  # a local model on a laptop is slow
MOST_TOKENS = 4000  # reasoning models count their thinking
FAILURES_IN_A_ROW = 3  # of the server itself; then it is left alone for this run
USUAL_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 20, 60  # after a rate limit
MESSAGE_CHARACTERS = 200

USED_UP = "Too few of the run's requests were left. To allow more, raise `most_requests` in [drafting]."
SENT_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}
SPENT_QUOTA = re.compile("insufficient_quota|credit_balance")
ADVICE_BY_STATUS = {
    401: "Check the key that `api_key_env` names.",
    402: "Check the account's billing.",
    404: "Check `model`, and that `base_url` ends as the provider says, usually with /v1.",
}


class Writer:
    """One serves a whole run, so that the cap holds across sites."""

    def __init__(self, settings: DraftingSettings) -> None:
        try:
            client_class = openai.OpenAI  # imports the package
        except ImportError:
            raise UserError(
                "[drafting] needs the package openai. In your copy of seobandit, run: "
                'pipx install --force ".[drafting]"'
            ) from None
        self.model = settings.model
        self.host = urlsplit(settings.base_url).hostname
        self.requests_left = settings.most_requests
        self._key = secret(settings.api_key_env) if settings.api_key_env else None
        if self._key and not re.fullmatch(r"[!-~]+", self._key):
            raise UserError(f"{settings.api_key_env} holds a space or a special character. Copy the key again.")
        self._failures_in_a_row = 0
        self._given_up: str | None = None
        self._client = client_class(
            base_url=settings.base_url,
            api_key="set by _send_only_the_named_key",
            timeout=SECONDS_AN_ANSWER,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not is_loopback(self.host),
                event_hooks={"request": [self._send_only_the_named_key]},
            ),
        )

    def _send_only_the_named_key(self, request: Any) -> None:
        """The library would add whatever OPENAI_ variables the environment holds, for any server."""
        for name in set(request.headers) - SENT_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def statement(self, pages: int) -> str:
        """What the user is told before anything is sent."""
        requests = count(min(pages, self.requests_left), "request")
        cap = f" (`most_requests`) for {count(pages, 'page')}" if pages > self.requests_left else ""
        return (
            f"Sending up to {requests}{cap} to {self.model} at {self.host}, each with one page's text and top queries."
        )

    def check(self) -> None:
        """With one request that holds nothing of any site."""
        keys = ["greeting"]
        _texts(_content(self._ask("Answer in JSON.", 'Give one JSON object, with a short "greeting".', keys)), keys)

    def write(self, brief: Brief, field: SnippetField, ideas: Sequence[Idea]) -> list[Draft]:
        """Unchecked. Raises ServiceError where the model gave no drafts for this page."""
        keys = answer_keys(ideas)
        answer = self._ask(rules(brief.site, field), page_prompt(brief, field, ideas), keys)
        texts = _texts(_content(answer), keys)
        idea_of = dict(zip(keys, ideas, strict=True))
        return [Draft(idea_of[key].name, text, DraftSource.MODEL) for key, text in texts.items()]

    def _ask(self, system: str, user: str, keys: list[str], may_wait: bool = True) -> str:
        if self._given_up:
            raise ServiceError(self._given_up)
        if not self.requests_left:
            raise ServiceError(USED_UP)
        self.requests_left -= 1
        request = {
            "model": self.model,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            "response_format": _answer_format(keys),
            "max_completion_tokens": MOST_TOKENS,
        }
        try:
            # As text, since the library's own parsing trusts the answer's shape.
            answer = self._client.post("/chat/completions", body=request, cast_to=str)
        except openai.APIStatusError as error:
            status, body = error.status_code, error.response.text
            if status == 429 and may_wait and not SPENT_QUOTA.search(body):
                time.sleep(_seconds_to_wait(error.response.headers.get("retry-after", "")))
                return self._ask(system, user, keys, may_wait=False)
            raise self._refused(status, body) from error
        except openai.APIConnectionError as error:
            problem = "took too long" if isinstance(error, openai.APITimeoutError) else "could not be reached"
            raise self._failed(f"{self.host} {problem}. Check `base_url`, and that the server is running.") from error
        self._failures_in_a_row = 0
        return answer

    def _refused(self, status: int, body: str) -> ServiceError:
        if SPENT_QUOTA.search(body):
            return self._failed(f"The quota at {self.host} is spent. Check the account's billing.", for_good=True)
        said = _message(body.replace(self._key, "[the key]") if self._key else body)
        words = f"{self.host} answered {status}: {said} {ADVICE_BY_STATUS.get(status, '')}".strip()
        if status in (400, 403, 413, 422):  # a content filter, or a page that is too long: the next may do
            return ServiceError(words)
        return self._failed(words, for_good=status in ADVICE_BY_STATUS)

    def _failed(self, words: str, for_good: bool = False) -> ServiceError:
        self._failures_in_a_row += 1
        if for_good or self._failures_in_a_row >= FAILURES_IN_A_ROW:
            self._given_up = words
        return ServiceError(words)


OpenWriter = Callable[[], Writer | None]  # so that a run with nothing to draft does not load the library


def writer_for(settings: Settings, sites: Sequence[SiteSettings]) -> Writer | None:
    """None unless one of the sites allows its pages to be sent."""
    return Writer(settings.drafting) if settings.drafting and any(site.drafting for site in sites) else None


def _answer_format(keys: list[str]) -> dict[str, object]:
    """With no bounds: some servers refuse them, and others cut a text short to obey them."""
    schema = {
        "type": "object",
        "properties": {key: {"type": "string"} for key in keys},
        "required": keys,
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": "drafts", "strict": True, "schema": schema}}


def _seconds_to_wait(retry_after: str) -> int:
    return min(int(retry_after), LONGEST_WAIT_SECONDS) if retry_after.isdecimal() else USUAL_WAIT_SECONDS


def _message(body: str) -> str:
    """Providers wrap it in an object, or in a list of objects."""
    found = re.search(r'"message":\s*"((?:[^"\\]|\\.)*)', body)
    words = "".join(filter(str.isprintable, tidy(found[1] if found else body)[:MESSAGE_CHARACTERS]))
    return f"{words.rstrip('.') or 'no reason was given'}."


def _content(body: str) -> str:
    match _parsed(body):
        case {"choices": [{"finish_reason": "length"}, *_]}:
            raise ServiceError("The model's answer was cut short.")
        case {"choices": [{"message": {"refusal": str(reason)}}, *_]} if reason:
            raise ServiceError("The model refused.")
        case {"choices": [{"message": {"content": str(content)}}, *_]}:
            return content
    raise ServiceError("The server's answer held no text. Check that `base_url` is an OpenAI-compatible API.")


def _texts(content: str, keys: Sequence[str]) -> dict[str, str]:
    """A server that ignores the schema may put the object in a code fence, or after the model's thinking."""
    answer = content.rpartition("</think>")[2]
    found = _parsed(answer[answer.find("{") : answer.rfind("}") + 1])
    texts = {key: tidy(found[key]) for key in keys if isinstance(found, dict) and isinstance(found.get(key), str)}
    if not texts:
        raise ServiceError("The model's answer was not in the form that was asked for.")
    return texts


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return None
