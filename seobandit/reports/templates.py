"""Fills the templates: a user's own where there is one, and else the built-in one."""

import re
import traceback
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from seobandit.basics import resources
from seobandit.basics.errors import UserError
from seobandit.reports import for_the_team, names, sentences, tried_ideas
from seobandit.words import language, wording


class TemplateFault(UserError):
    """One of the user's own templates cannot be used."""


class Templates:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def render(self, name: str, **values: Any) -> str:
        if not self.folder:
            return _environment(None).get_template(name).render(values)
        if not self.folder.is_dir():
            raise TemplateFault(f"The folder {self.folder} does not exist. Correct `templates` under [report].")
        try:
            return _environment(self.folder).get_template(name).render(values)
        except Exception as error:  # a template is code, and can raise anything
            frames = traceback.extract_tb(error.__traceback__)
            own = [f"{at.filename}, line {at.lineno}" for at in frames if Path(at.filename).is_relative_to(self.folder)]
            where = own[-1] if own else f"A template in {self.folder}"
            raise TemplateFault(f"{where}: {str(error).rstrip('.')}. Correct that file, or remove it.") from error


@cache
def _environment(folder: Path | None) -> jinja2.Environment:
    built_in = jinja2.FileSystemLoader(resources.folder("templates"))
    own = [jinja2.FileSystemLoader(folder, encoding="utf-8-sig")] if folder else []
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*own, built_in, jinja2.PrefixLoader({"default": built_in})]),
        autoescape=jinja2.select_autoescape(disabled_extensions=["txt"], default=True),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    environment.install_gettext_callables(language.translate, language.translate_plural, newstyle=True)  # type: ignore[attr-defined]
    environment.globals["language"] = language.spoken
    environment.filters.update({function.__name__: function for function in FILTERS}, counted=wording.count)
    return environment


def with_commands(message: str) -> Markup:
    """Sets the `seobandit ...` commands in a message apart from its words."""
    pieces = re.split(r"`(seobandit [^`']+)`", message)
    return Markup().join(Markup("<code>%s</code>") % text if index % 2 else text for index, text in enumerate(pieces))


def web_link(url: str) -> str:
    return url if url.lower().startswith(("https://", "http://")) else ""


FILTERS: list[Any] = [
    *(wording.number, wording.chance, wording.signed_percent, wording.ctr),
    *(wording.long_date, wording.date_range, wording.ends_of),
    *(names.name_of, names.short_name, names.page_name, names.direction, tried_ideas.plain_name),
    *(sentences.standing, sentences.badge, sentences.outlook, sentences.whereabouts, sentences.has_a_clear_leader),
    *(sentences.variant_name, sentences.chance_best, sentences.effect, sentences.seen_or_clicked),
    *(sentences.likely_lift, sentences.likely_clicks, sentences.monthly_gain, sentences.source_of_gain),
    *(
        for_the_team.what_is_live,
        for_the_team.first_forecast,
        for_the_team.command_to_make_permanent,
        for_the_team.command_to_withdraw,
    ),
    *(with_commands, web_link),
]
