"""A process that shares a build's work.

Shared jobs are taken from the front by the first process and from the back by the second, each
claiming one at a time from a common count. So no job is done twice, and a second process that is
still starting up is never waited for. A pool can do neither, nor be stopped in mid-job.
"""

import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from threading import Thread
from typing import Any, Self, TypeVar

from fab.errors import Unmet

_Result = TypeVar("_Result")
_BATCH, _UNCLAIMED = 0, 1
"""Places in the tally."""


class SecondCore:
    """Use it in a `with` block. Its process starts with the first job. Jobs must pickle."""

    def __init__(self) -> None:
        self._process: Any = None
        self._sent = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._requests.cancel_join_thread()
            self._process.kill()

    def submit(self, job: Callable[[], _Result]) -> Callable[[], _Result]:
        """Gives a function that waits for the result."""
        return self._request(partial(_alone, job))

    def meanwhile(self, jobs: Sequence[Callable[[], object]]) -> None:
        """For jobs that only warm its caches. It does them while it has no others."""
        self._send(list(jobs))

    def shared(
        self, jobs: Sequence[Callable[[], _Result]], kept: int, idle: Callable[[], object] = object
    ) -> Iterator[_Result]:
        """Their results, in order.

        The first `kept` are done in this process, and so is `idle`, while the other does its last.
        """
        self._start()
        with self._tally:
            self._tally[:] = (batch := self._sent + 1), len(jobs[kept:])
        theirs = self._request(partial(_from_the_back, jobs[kept:], batch))
        for number, job in enumerate(jobs):
            if number >= kept and not _claim(self._tally, batch):
                idle()
                yield from reversed(theirs())
                return
            yield job()

    def _start(self) -> None:
        if self._process:
            return
        from multiprocessing import Array, Pipe, Process, Queue

        self._tally = Array("q", 2)
        self._requests: Any = Queue()
        self._replies, replies = Pipe()
        self._process = Process(
            target=_serve, args=(self._requests, replies, self._tally), daemon=True
        )
        self._process.start()
        replies.close()

    def _request(self, work: Callable[[Any], _Result]) -> Callable[[], _Result]:
        self._sent += 1
        self._send((self._sent, work))
        return partial(self._reply, self._sent)

    def _send(self, request: object) -> None:
        self._start()
        # Pickled now, since the queue's own thread would wait for Python's lock.
        self._requests.put(pickle.dumps(request, pickle.HIGHEST_PROTOCOL))

    def _reply(self, wanted: int) -> Any:
        try:
            while (reply := self._replies.recv())[0] != wanted:
                pass
        except (EOFError, OSError):
            cause = "the build's second process was stopped"
            raise Unmet(cause, "Free some memory, and try again") from None
        if isinstance(reply[1], Exception):
            raise reply[1]
        return reply[1]


def _claim(tally: Any, batch: int) -> bool:
    with tally:
        claimed = tally[_BATCH] == batch and tally[_UNCLAIMED] > 0
        tally[_UNCLAIMED] -= claimed
    return claimed


def _alone(job: Callable[[], _Result], tally: Any) -> _Result:
    return job()


def _from_the_back(jobs: Sequence[Callable[[], _Result]], batch: int, tally: Any) -> list[_Result]:
    return [job() for job in reversed(jobs) if _claim(tally, batch)]


def _serve(requests: Any, replies: Any, tally: Any) -> None:
    # Ctrl-C reaches both processes, and this one should end without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()
    backlog: list[Callable[[], object]] = []
    while True:
        if backlog and requests.empty():
            _outcome(backlog.pop(0))
            continue
        match pickle.loads(requests.get()):
            case list(jobs):
                backlog += jobs
            case number, work:
                replies.send((number, _outcome(partial(work, tally))))


def _outcome(job: Callable[[], object]) -> object:
    try:
        return job()
    except Exception as error:
        return error


def _end_with_parent() -> None:
    """It would otherwise outlive a command that is killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
