"""The one thread that reads, builds and saves the config, as the page wishes or the file changes.

An edit is made to the text as it then stands on disk, and is saved only once it has built.
"""

import logging
import time
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

from fab.config.document import parse
from fab.config.editing import with_die_renamed, with_value
from fab.config.files import examples, is_example
from fab.config.loading import load
from fab.errors import BadInput, FabError, Unmet
from fab.model import BuiltSet, Spec
from fab.pipeline.remembering import Memory
from fab.server.config_file import ConfigFile
from fab.server.live_page import LivePage
from fab.server.own_files import copied_in, own_configs, own_copy
from fab.server.page_state import Mistake, PageState, mistake_of
from fab.server.picks import Picks
from fab.server.watching import Watch, named_files
from fab.server.wishes import Edit, Open, Pick, Redo, Undo, Wish

_LOOK_EVERY_SECONDS = 0.03
_TO_FINISH_SAVING_SECONDS = 0.01
_NOTICED_SECONDS = 0.3
"""Work that takes less is not announced."""


class Reply(NamedTuple):
    revision: int
    """The page is up to date with the wish once it has this."""
    mistake: Mistake | None


class _Superseded(Exception):
    """The file has changed under the work, or a wish is waiting behind it."""


class Designer:
    def __init__(self, config: Path | None, live_page: LivePage) -> None:
        self.built: BuiltSet | None = None
        """The last good dice."""
        self._file = ConfigFile(config) if config else None
        self._state = PageState(live_page)
        self._memory, self._picks, self._watch = Memory(), Picks(), Watch()
        self._text, self._tables = "", dict[str, Any]()
        self._is_stale = True
        """Whether the dice may differ from the file's."""
        self._gives_way = True
        """Whether the work in hand is dropped for a wish."""
        self._is_stopped, self._started = False, 0.0
        self._wishes: SimpleQueue[tuple[Wish, Future[Reply]] | None] = SimpleQueue()
        self._worker = Thread(target=self._work, daemon=True)
        self._worker.start()

    def ask(self, wish: Wish) -> Future[Reply]:
        answer: Future[Reply] = Future()
        self._wishes.put((wish, answer))
        return answer

    def stop(self) -> None:
        """Abandon the work in hand."""
        self._is_stopped = True

    def close(self) -> None:
        """Waits, since Python can crash if it exits in the middle of a build."""
        self._wishes.put(None)
        self.stop()
        self._worker.join()

    def _work(self) -> None:
        while True:
            if self._watch.changed():
                time.sleep(_TO_FINISH_SAVING_SECONDS)
                self._is_stale = True
            if self._is_stale and self._wishes.empty():
                self._reload()
            with suppress(Empty):
                if not (asked := self._wishes.get(timeout=_LOOK_EVERY_SECONDS)):
                    return
                wish, answer = asked
                if answer.set_running_or_notify_cancel():
                    mistake = self._attempt(wish)
                    answer.set_result(Reply(self._publish(), mistake))

    def _reload(self) -> None:
        self._state.mistake = self._attempt(None)
        self._publish()

    def _publish(self) -> int:
        return self._state.publish(self._file, self._tables)

    def _attempt(self, wish: Wish | None) -> Mistake | None:
        """With no wish, build the file as it is."""
        self._is_stopped, self._started = False, time.monotonic()
        self._gives_way = wish is None
        try:
            self._grant(wish)
            self._state.take(self.built)
        except _Superseded:
            self._is_stale = True
            if not wish:
                return self._state.mistake
            if self._file and self._file.is_as_read():
                return self._attempt(wish)
            overtaken = Unmet("the config was saved by another program meanwhile", "Try again")
            return mistake_of(overtaken, {}, "")
        except FabError as error:
            if isinstance(wish, Edit) and wish.rename:
                old, new = (f"dice.{name}." for name in wish.rename)
                error.key = error.key.replace(new, old, 1)
            return mistake_of(error, self._tables, "" if wish else self._text)
        except Exception as error:
            logging.getLogger("fab").exception("The build failed")
            fault = FabError(f"a fault in fab: {error!r}", "The terminal has the details")
            return mistake_of(fault, {}, "")
        return None

    def _grant(self, wish: Wish | None) -> None:
        match wish, self._file:
            case Open(name, example), _:
                known = examples() if example else {str(path): path for path in own_configs()}
                if name not in known:
                    raise BadInput("that config has gone", "Choose another")
                self._file, self.built, self._picks = ConfigFile(known[name]), None, Picks()
                self._tables, self._state.mistake, self._is_stale = {}, None, True
            case None, None:
                self._is_stale = False
            case _, None:
                raise BadInput("no config is open", "Choose one")
            case Edit() as edit, ConfigFile() as file:
                self._edit(edit, file)
            case Pick(table, index), ConfigFile() as file:
                spec = load(file.path, self._read(file))
                self._show(spec, self._picks.with_pick(spec, table, index))
            case Undo() | Redo(), ConfigFile() as file:
                (file.undo if isinstance(wish, Undo) else file.redo)()
                self._state.mistake = self._attempt(None)
            case None, ConfigFile() as file:
                self._is_stale = False
                self._show_saved(load(file.path, self._read(file)))

    def _edit(self, edit: Edit, file: ConfigFile) -> None:
        if is_example(file.path):
            if not edit.file:
                self._make(load(file.path, _edited(self._read(file), edit)))
            self._file = file = ConfigFile(own_copy(file.path))
            self._is_stale = True
        with ExitStack() as stack:
            text, named = self._read(file), None
            if dropped := edit.file:
                copy = copied_in(dropped.name, dropped.content, file.path.parent)
                named = stack.enter_context(copy)
            text = _edited(text, edit, named)
            watch = Watch(named_files(parse(text), file.path.parent))
            built = self._make(spec := load(file.path, text))
            if not file.save(text, edit.gesture):
                raise _Superseded
        self._is_stale, self._state.mistake = True, None
        # It is saved, so whatever goes wrong from here is left for the next reload to report.
        with suppress(_Superseded, FabError):
            if self._read(file) == text and not watch.changed():
                self._show_saved(spec, built)
                self._is_stale = False

    def _read(self, file: ConfigFile) -> str:
        """Also watches the file from now on, and those that it names."""
        # A save from an editor must reach the page even if the wish that finds it fails.
        self._is_stale |= self._watch.changed() and not self._gives_way
        self._watch = Watch([file.path])
        self._text = text = file.read()
        self._tables = parse(text)
        self._watch.add(named_files(self._tables, file.path.parent))
        return text

    def _show_saved(self, spec: Spec, built: BuiltSet | None = None) -> None:
        """With the picks that still hold, if they build."""
        built = built or self._make(spec)
        self.built, self._picks = built, self._picks.holding_for(spec)
        if self._picks.by_table:
            try:
                self._show(spec, self._picks)
            except FabError:
                self._picks = Picks()

    def _show(self, spec: Spec, picks: Picks) -> None:
        self.built, self._picks = self._make(picks.applied_to(spec)), picks

    def _make(self, spec: Spec) -> BuiltSet:
        return self._memory.make_set(spec, self._progress)

    def _progress(self, task: str, share: float | None) -> None:
        if self._is_stopped:
            raise Unmet("the build was stopped", "Change something to build again")
        if self._watch.changed() or (self._gives_way and not self._wishes.empty()):
            raise _Superseded
        if time.monotonic() - self._started > _NOTICED_SECONDS:
            self._state.announce(self._file, self._tables, task)


def _edited(text: str, edit: Edit, file_name: str | None = None) -> str:
    for path, value in [*edit.changes, *([(edit.file.path, file_name)] if edit.file else [])]:
        text = with_value(text, path, value)
    return with_die_renamed(text, *edit.rename) if edit.rename else text
