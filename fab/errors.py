"""Errors that tell the user where the trouble is, what caused it and what to do."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class FabError(Exception):
    """Prints as `file:line: key: cause. remedy.`, leaving out what is not known."""

    exit_status = 1

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        key: str = "",
        line: int | None = None,
        most: float | None = None,
    ) -> None:
        """`most` is the largest value of the key that would do, where the remedy names one."""
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.key = key
        self.most = most
        self.file: Path | None = None
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        text = " ".join(_sentence(part) for part in (self.cause, self.remedy) if part)
        return ": ".join(part for part in (place, self.key, text) if part)


class BadInput(FabError):
    """The request is malformed, or past a stated limit."""

    exit_status = 2


class Unmet(FabError):
    """The request is well formed but cannot be met: nothing fits, or a check failed."""


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."


@contextmanager
def under_key(key: str) -> Iterator[None]:
    """Prefix the key of any error raised inside: `font` becomes `dice.d20.font`."""
    try:
        with reading_files():
            yield
    except FabError as error:
        error.key = ".".join(part for part in (key, error.key) if part)
        raise


@contextmanager
def reading_files() -> Iterator[None]:
    """A file that the system will not open is bad input."""
    try:
        yield
    except OSError as error:
        if error.filename is None:
            raise
        cause = f"cannot use {str(error.filename)[:200]}: {str(error.strerror).lower()}"
        raise BadInput(cause, "Check its name and its permissions") from None


def suggest(word: str, known: Iterable[str], otherwise: str) -> str:
    """A remedy naming the known words nearest to `word`, or `otherwise` if none is near."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold()[:100], by_folded, n=3, cutoff=0.6)
    return did_you_mean(by_folded[name] for name in near) if near else otherwise


def did_you_mean(names: Iterable[str]) -> str:
    return "Did you mean " + " or ".join(f'"{name}"' for name in names) + "?"
