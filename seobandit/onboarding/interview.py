"""Gets each of `init`'s answers from its flag, from the user, or from its default."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from pydantic import BaseModel, ValidationError

from seobandit.basics.errors import UserError

Check = Callable[[str], str]  # gives the answer as it is to be written, or raises UserError


@dataclass
class Interview:
    flags: Mapping[str, str | None]
    tell: Callable[[str], None]
    prompt: Callable[[str, bool], str | None] | None  # from a question and "hide the typing"; None: input has ended
    taken: set[str] = field(default_factory=set)  # names of variables that other sites keep their secrets in
    already_set: set[str] = field(default_factory=set)  # names of variables that have a value
    secrets: dict[str, str] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)  # what is left for the user to do

    def given(self, flag: str) -> str:
        return (self.flags.get(flag) or "").strip()

    def ask(self, flag: str, question: str, default: str | None = None, check: Check = str) -> str:
        """An answer is required unless there is a default, which may be ""."""
        if self.given(flag):
            return self.flag(flag, check)
        while (typed := self._typed(f"{question} [{default}]" if default else question)) is not None:
            answer = typed or default
            if answer is None:
                continue
            try:
                return check(answer) if answer else ""
            except UserError as error:
                self.tell(str(error))
        if default is None:
            raise UserError(f"Nothing was written, because {option(flag)} is missing. {question}")
        return check(default) if default else ""

    def flag(self, flag: str, check: Check) -> str:
        """For what is never asked."""
        try:
            return check(self.given(flag)) if self.given(flag) else ""
        except UserError as error:
            raise UserError(f"{option(flag)}: {error}") from None

    def choose(self, flag: str, question: str, choices: Sequence[str], default: str | None, check: Check) -> str:
        """By number, or by anything else that `check` accepts."""
        numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
        if not self.given(flag) and (self.prompt or default is None):
            for number, choice in numbered.items():
                self.tell(f"  {number}. {choice}")
        return self.ask(flag, question, default, lambda answer: check(numbered.get(answer, answer)))

    def agrees(self, question: str) -> bool:
        answer = self._typed(f"{question} [Y/n]")
        return answer is not None and not answer.lower().startswith("n")

    def secret(self, usual_name: str, what: str) -> str:
        """The name of the variable that holds it. No flag takes a secret, as shells keep a history."""
        names = chain([usual_name], (f"{usual_name}_{number}" for number in count(2)))
        name = next(name for name in names if name not in self.taken)
        if name in self.already_set:
            self.tell(f"{name} is already set, and will be used as the {what}.")
        else:
            self.secrets[name] = self._typed(f"The {what} (not shown; Enter to add it later)", hidden=True) or ""
            if not self.secrets[name]:
                self.steps.append(f"In the .env file, put the {what} between the quotes after {name}=.")
        return name

    def _typed(self, question: str, hidden: bool = False) -> str | None:
        answer = self.prompt(question, hidden) if self.prompt else None
        if answer is None:
            self.prompt = None
            return None
        return answer.strip()


def option(flag: str) -> str:
    return "--" + flag.replace("_", "-")


def valid_as(section: type[BaseModel], setting: str) -> Check:
    """Holds an answer to the rule of the setting that it becomes."""

    def check(answer: str) -> str:
        try:
            section.model_validate({setting: answer})
        except ValidationError as error:
            for complaint in error.errors():
                if complaint["loc"][:1] == (setting,):
                    words = complaint["msg"].removeprefix("Value error, ").replace("Input should", "it should")
                    raise UserError(f"{words[0].upper()}{words[1:]}.") from None
        return answer

    return check


def typed_path(answer: str) -> Path:
    return Path(answer.strip("\"'")).expanduser()  # Windows's "Copy as path" adds quotes


def as_setting(path: Path, folder: Path) -> str:
    """A typed path starts from the working folder, and one in the settings from theirs."""
    path = path.absolute()
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def file_not_in(taken: Container[Path], usual: Path) -> Path:
    """The usual name, or else that with -2, -3 and so on."""
    numbered = (usual.with_stem(f"{usual.stem}-{number}") for number in count(2))
    return next(path for path in chain([usual], numbered) if path not in taken)
