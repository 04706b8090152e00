"""JSON files of descriptions, titles and what they were laid over, which the site's own templates read."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict

from filelock import FileLock

from seobandit.basics.errors import ServiceError
from seobandit.pages.snippet import Snippet, texts_of
from seobandit.pages.urls import in_property
from seobandit.publishers.command import check_command, run_command
from seobandit.publishers.json_file import JsonFile
from seobandit.publishers.layers import Layer, Layers, edited_fields, next_layers, our_part, snippet_of
from seobandit.publishers.protocol import Change, Edited, Failed, Paste, Publisher, Stored
from seobandit.settings.model import SnippetField
from seobandit.settings.publishers import FileSettings

NO_TITLES = (
    'The file publisher has no file for titles. Add titles = "titles.json" to it in the settings, '
    "and have the site's templates read that file."
)

HIDDEN_EDITS = (
    "An entry hides your own later edit of its page, unless the templates also read the file of originals. "
    'Follow the recipe in docs/publishers/file.md, and add originals = "originals.json" to the publisher.'
)


class FilePublisher(Publisher):
    patience_hours = 48.0  # some sites are only built nightly
    lays_over = True

    def __init__(self, settings: FileSettings) -> None:
        self.settings = settings
        self.texts: dict[SnippetField, JsonFile[str]] = {
            "description": JsonFile(settings.path, "path", dict[str, str], "text")
        }
        if settings.titles:
            self.texts["title"] = JsonFile(settings.titles, "titles", dict[str, str], "text")
        self.originals = JsonFile(
            settings.originals_path, "originals", dict[str, dict[SnippetField, str]], "a `title` and a `description`"
        )

    def check(self) -> None:
        for file in self.texts.values():
            file.check()
        self.originals.check()
        if self.settings.command:
            check_command(self.settings)

    def warnings(self) -> list[str]:
        return [HIDDEN_EDITS] if self._load() and not self.settings.originals else []

    def objection(self, snippet: Snippet) -> str | None:
        return NO_TITLES if snippet.title is not None and not self.settings.titles else None

    def read(self, urls: Sequence[str]) -> dict[str, Stored | Failed]:
        pages = self._load()
        return {url: Stored(_to_stored(pages[url]), url) for url in urls}

    def write(self, changes: Sequence[Change]) -> dict[str, Edited | Failed]:
        if not changes:
            return {}
        refused: dict[str, Edited | Failed] = {}
        with self._locked():
            before = self._load()
            wanted: dict[str, Layers] = {}
            for change in changes:
                stored, current = _from_stored(change.stored), before[change.url]
                if "title" in change.fields and not self.settings.titles:
                    refused[change.url] = Failed(NO_TITLES)
                    continue
                layers = next_layers(change, stored, current)
                if edited_fields(change, stored, current):
                    refused[change.url] = Edited()
                    if layers == current:
                        continue
                wanted[change.url] = layers
            self._save(wanted, {change.url: change.original for change in changes})
            # The command runs even if the files were right already: the run that wrote them may have been killed.
            if wanted and (failure := self._deploy()):
                refused |= dict.fromkeys(wanted, failure)
                self._take_back(changes, before, wanted)
        return refused

    def laid_by_us(self, stored: str) -> Snippet:
        return our_part(_from_stored(stored))

    def overrides(self, site_property: str) -> dict[str, Snippet]:
        return {url: snippet_of(layers) for url, layers in self._load().items() if in_property(url, site_property)}

    def withdraw(self, urls: Sequence[str]) -> dict[str, Failed]:
        if not urls:
            return {}
        with self._locked():
            self._save({url: {} for url in urls}, {})
            failure = self._deploy()
        return dict.fromkeys(urls, failure) if failure else {}

    def make_permanent(self, winners: Mapping[str, Snippet]) -> dict[str, Paste | Failed]:
        def steps(winner: Snippet) -> Paste:
            files = " and ".join(str(self.texts[field].path) for field in texts_of(winner) if field in self.texts)
            return Paste(f"Paste this into the page's own content. Then delete the page's entry from {files}.")

        return {url: steps(winner) for url, winner in winners.items()}

    def _deploy(self) -> Failed | None:
        return run_command(self.settings) if self.settings.command else None

    def _take_back(
        self, changes: Sequence[Change], before: Mapping[str, Layers], written: Mapping[str, Layers]
    ) -> None:
        """Somebody's next deploy must not carry a challenger that was reported as failed. Restores may stay."""
        now = self._load()
        challengers = [change for change in changes if change.snippet and now[change.url] == written.get(change.url)]
        shown = {change.url: change.original for change in challengers}
        self._save({url: before[url] for url in shown}, shown)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Other sites, even under other settings, may share any file that the settings name."""
        named = (self.settings.path, self.settings.titles, self.settings.originals)
        try:
            with ExitStack() as locks:
                for path in sorted(path.resolve() for path in named if path):
                    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=self.settings.command_seconds)
                    locks.enter_context(lock)
                yield
        except OSError as error:
            raise ServiceError(
                f"Cannot write the publisher's files: {error}. Check the folder and its permissions."
            ) from error

    def _load(self) -> defaultdict[str, Layers]:
        originals = self.originals.load()
        pages: defaultdict[str, Layers] = defaultdict(dict)
        for field, file in self.texts.items():
            for url, text in file.load().items():
                pages[url][field] = Layer(text, originals.get(url, {}).get(field))
        return pages

    def _save(self, pages: Mapping[str, Layers], shown: Mapping[str, Snippet]) -> None:
        # The originals go first, so that no new entry is ever read without the text that it was laid over.
        self.originals.update({url: _beneath(layers, shown[url]) if layers else None for url, layers in pages.items()})
        for field, file in self.texts.items():
            file.update({url: texts_of(snippet_of(layers)).get(field) for url, layers in pages.items()})


def _beneath(layers: Layers, shown: Snippet) -> dict[SnippetField, str]:
    own = texts_of(shown) | {field: layer.beneath for field, layer in layers.items()}
    return {field: text for field, text in own.items() if text is not None}


def _to_stored(layers: Layers) -> str:
    return json.dumps({field: asdict(layer) for field, layer in layers.items()})


def _from_stored(value: str) -> Layers:
    stored = json.loads(value)
    if isinstance(stored, dict):
        return {field: Layer(**layer) for field, layer in stored.items()}
    # Databases from version 0.1.0 hold the description's entry alone.
    return {} if stored is None else {"description": Layer(stored, None)}
