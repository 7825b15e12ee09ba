"""Runs `module:function` in the project's interpreter, as its console script would.

    python_agent.py ROOT module:function once [ARG...]    one case, in this process
    python_agent.py ROOT module:function serve FD         import, then fork for each request

It needs only the standard library of Python 3.8.
"""

from __future__ import annotations

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType
    from typing import Any

ARGUMENT_READERS = [
    *("__add__", "__contains__", "__eq__", "__iter__", "__len__", "__repr__", "__reversed__"),
    *("copy", "count", "index", "pop", "remove"),
]


def load(target: str) -> Callable[[], Any]:
    module, _, attributes = target.partition(":")
    __import__(module)
    found: Any = sys.modules[module]
    for name in attributes.split("."):
        found = getattr(found, name)
    if not callable(found):
        raise TypeError(f"{target} is not a function")
    return found  # type: ignore[no-any-return]


def cache_only_settled_sources() -> None:
    """Cached bytecode is matched by size and whole seconds, so it can hide a second quick edit."""
    import time
    from importlib.machinery import SourceFileLoader

    set_data, stat = SourceFileLoader.set_data, os.stat

    def set_if_settled(loader: Any, *arguments: Any, **options: Any) -> None:
        if time.time() - stat(loader.path).st_mtime > 2:
            set_data(loader, *arguments, **options)

    SourceFileLoader.set_data = set_if_settled  # type: ignore[assignment,method-assign]


def without_agent(trace: TracebackType | None) -> TracebackType | None:
    while trace is not None and trace.tb_frame.f_code.co_filename == __file__:
        trace = trace.tb_next
    return trace


def describe(error: BaseException) -> str:
    import traceback

    return "".join(
        traceback.format_exception(type(error), error, without_agent(error.__traceback__))
    )


def call(function: Callable[[], Any], quick_exit: QuickExit | None = None) -> None:
    try:
        sys.exit(function())
    except SystemExit as leaving:
        if quick_exit and (leaving.code is None or isinstance(leaving.code, int)):
            quick_exit.status = (leaving.code or 0) & 0xFF
        raise
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        trace = without_agent(error.__traceback__)
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        sys.exit(1)


class QuickExit:
    """Ends a fork without taking the interpreter apart, which can cost as much as the case.

    It is the last `atexit` handler, and acts only if no object is left that would do something on
    being destroyed, such as an open file.
    """

    def __init__(self) -> None:
        import atexit

        self.status: int | None = None
        self.inherited: list[Any] = []
        streams: list[Any] = [sys.stdin, sys.stdout, sys.stderr]
        streams += [stream.buffer for stream in streams]
        self.harmless = [*streams, *(getattr(stream, "raw", None) for stream in streams)]
        self.c_exit = None
        if not atexit._ncallbacks():  # Any earlier handler would run after ours.
            try:
                import ctypes

                self.c_exit = ctypes.PyDLL(None).exit  # It runs the handlers of C code too.
            except ImportError:
                pass
        atexit.register(self.attempt)

    def unfinished(self, objects: list[Any]) -> list[Any]:
        def acts(kind: type) -> bool:
            # A type written in C, such as a database connection, may close as it is freed.
            is_native = isinstance(getattr(kind, "close", None), type(str.join))
            return is_native or hasattr(kind, "__del__")

        def is_finished(thing: Any) -> bool:
            if any(thing is known for known in self.harmless):
                return True
            if type(thing).__name__ == "generator":
                return thing.gi_frame is None
            if type(thing).__module__ != "_io":
                return False
            return hasattr(thing, "getvalue") or thing.closed

        kinds = set(filter(acts, set(map(type, objects))))
        return [thing for thing in objects if type(thing) in kinds and not is_finished(thing)]

    def attempt(self) -> None:
        try:
            is_simple = self.status is not None and not self.unfinished(
                self.inherited + gc.get_objects()
            )
            if is_simple and self.c_exit:
                for stream in filter(None, (sys.stdout, sys.stderr, *self.harmless[1:3])):
                    stream.flush()
                self.c_exit(self.status)
        except (OSError, ValueError, AttributeError):
            pass  # The usual way out reports it.
        gc.unfreeze()  # Or what the import made would never be finalized.


class ImportWatch:
    """Notes what an import takes from its surroundings, which a fork could not take again."""

    def __init__(self) -> None:
        self.cwd = os.getcwd()
        self.root = os.path.dirname(self.cwd)
        self.environment = dict(os.environ)
        self.is_on = False
        self.knows_its_paths = False
        self.used_the_case = False

    def __enter__(self) -> None:
        self.descriptors = os.listdir("/dev/fd")
        self.originals: list[tuple[Any, str, Any]] = []
        self.intercept(os, "getcwd", lambda: setattr(self, "knows_its_paths", True))
        self.intercept(type(os.environ), "__getitem__", self.note_variable)
        self.intercept(os, "getpid", self.note_use)
        for name in ("stat", "lstat", "access", "readlink"):
            self.intercept(os, name, lambda path=None, *_, **__: self.note_path(path))
        # The import may keep this list, so it stays, and must pickle as a plain one.
        arguments = type("list", (list,), {"__reduce__": lambda own: (list, (own[:],))})
        for name in ARGUMENT_READERS:
            self.intercept(arguments, name, self.note_use)
        self.intercept(arguments, "__getitem__", self.note_argument)
        sys.argv = arguments(sys.argv)
        sys.addaudithook(self.audit)
        self.is_on = True

    def __exit__(self, *_: object) -> None:
        self.is_on = False
        for owner, name, original in self.originals:
            setattr(owner, name, original)
        threading = sys.modules.get("threading")
        self.used_the_case |= (
            (threading is not None and threading.active_count() > 1)
            or os.listdir("/dev/fd") != self.descriptors
            or os.read(0, 1) == b""
            or os.getcwd() != self.cwd
            or any(os.listdir(os.path.join(self.root, name)) for name in os.listdir(self.root))
        )

    def intercept(self, owner: Any, name: str, note: Callable[..., object]) -> None:
        original = getattr(owner, name)

        def watched(*arguments: Any, **options: Any) -> Any:
            if self.is_on:
                note(*arguments, **options)
            return original(*arguments, **options)

        self.originals.append((owner, name, original))
        setattr(owner, name, watched)
        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if original in supported:
                supported.add(watched)

    def note_use(self, *_: object) -> None:
        self.used_the_case = True

    def note_argument(self, _: object, index: object) -> None:
        self.used_the_case |= index != 0

    def note_variable(self, _: object, name: str | bytes) -> None:
        self.knows_its_paths |= self.root in self.environment.get(os.fsdecode(name), "")

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.is_on and event in ("open", "os.listdir", "os.scandir"):
            self.note_path(arguments[0] or ".")
        elif self.is_on and event in ("subprocess.Popen", "os.system"):
            self.used_the_case = True

    def note_path(self, path: Any) -> None:
        if self.is_on and isinstance(path, (str, bytes, os.PathLike)):
            whole = os.path.join(self.cwd, os.fsdecode(path))
            # Names such as `<string>` stand for code that has no file.
            self.used_the_case |= whole.startswith(self.cwd) and not whole.endswith(">")


def serve(root: str, target: str, fd: int) -> tuple[Callable[[], Any], QuickExit]:
    """Returns only in a fork, which then has a case's streams, directory and arguments."""
    already_loaded = set(sys.modules)
    import json
    import select  # noqa: F401
    import signal  # noqa: F401
    import socket

    quick_exit = QuickExit()
    watch, function, error = ImportWatch(), None, ""
    # A module of the project's could not be imported in place of one that we have loaded.
    own_modules = {name.partition(".")[0] for name in os.listdir(root)}
    watch.used_the_case = not own_modules.isdisjoint(sys.modules.keys() - already_loaded)
    sys.path.insert(0, root)
    with watch:
        try:
            function = load(target)
        except BaseException as failure:
            error = describe(failure)
    greeting = {
        "can_fork": not watch.used_the_case,
        "knows_its_paths": watch.knows_its_paths,
        "error": error,
    }
    quick_exit.inherited = quick_exit.unfinished(gc.get_objects())
    with socket.socket(fileno=fd) as control:
        control.sendall(json.dumps(greeting).encode() + b"\n")
        if function is None:
            os._exit(1)
        request, streams = fork_for_each_request(control)
    del control  # Even closed, it would rule out a quick exit.
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(request["cwd"])
    for name, value in request["env"].items():
        if (
            os.environ.get(name) == watch.environment.get(name) != value
        ):  # Unless the import set it.
            os.environ[name] = value
    sys.argv[1:] = request["args"]
    return function, quick_exit


def fork_for_each_request(control: Any) -> tuple[dict[str, Any], list[int]]:
    """Each request brings its own channel, which is told the fork's id and then its status."""
    import select
    import signal

    woken, waker = os.pipe()
    os.set_blocking(waker, False)
    own_wakeup = signal.set_wakeup_fd(waker)
    own_handler = signal.signal(signal.SIGCHLD, lambda *_: None)
    forks: dict[int, Any] = {}
    gc.freeze()  # Or each fork's first collection would copy the whole heap.
    while True:
        if woken in select.select([control, woken], [], [])[0]:
            os.read(woken, 4096)
            report_ended(forks)
            continue
        request, streams, channel = receive(control)
        pid = os.fork()
        forks[pid] = channel
        if pid == 0:
            break
        for stream in streams:
            os.close(stream)
    os.setsid()
    answer(channel, os.getpid())
    signal.set_wakeup_fd(own_wakeup)
    signal.signal(signal.SIGCHLD, own_handler)
    for connection in forks.values():
        connection.close()
    os.close(woken)
    os.close(waker)
    return request, streams


def receive(control: Any) -> tuple[dict[str, Any], list[int], Any]:
    import json
    import socket

    message, extras, _, _ = control.recvmsg(1, socket.CMSG_SPACE(4 * 4))
    if not message:
        os._exit(0)
    *streams, channel_fd = memoryview(extras[0][2]).cast("i")
    channel = socket.socket(fileno=channel_fd)
    line = b""
    while not line.endswith(b"\n"):
        line += channel.recv(1 << 20) or os._exit(0)
    return json.loads(line), streams, channel


def report_ended(forks: dict[int, Any]) -> None:
    for pid in list(forks):
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            is_killed = os.WIFSIGNALED(status)
            answer(forks[pid], -os.WTERMSIG(status) if is_killed else os.WEXITSTATUS(status))
            forks.pop(pid).close()


def answer(channel: Any, number: int) -> None:
    try:
        channel.sendall(b"%d\n" % number)
    except OSError:
        return  # The case was cancelled.


def main() -> None:
    _, root, target, mode, *arguments = sys.argv
    sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    sys.argv[:] = [target.partition(":")[0].partition(".")[0]]
    cache_only_settled_sources()
    if mode == "serve":
        os.set_inheritable(int(arguments[0]), False)
        call(*serve(root, target, int(arguments[0])))
    sys.path.insert(0, root)
    sys.argv += arguments
    failure_note = f"{os.getcwd()}.import-failed"
    try:
        function = load(target)
    except Exception as error:
        with open(failure_note, "w", encoding="utf-8", errors="replace") as note:
            note.write(describe(error))
        raise
    call(function)


if __name__ == "__main__":
    main()
