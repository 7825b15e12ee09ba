"""Reads and writes cases and configs."""

import os
import stat
import tempfile
from contextlib import suppress

from casefile_lsp import limits
from casefile_lsp.problems import Code, Problem
from casefile_lsp.text import Span


class UnreadableError(Exception):
    def __init__(self, code: Code, message: str, readable_start: str = "") -> None:
        self.text = readable_start
        self.problem = Problem(code, message, Span(len(readable_start), len(readable_start)))


class WriteRefusedError(Exception):
    """Its text says why. The file is as it was."""


def read_text(path: str) -> str:
    """Exactly as saved, with any BOM and CRLF."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError(Code.UNREADABLE_FILE, "This is not a regular file.")
        if status.st_size > limits.FILE_BYTES:
            message = "The file is larger than 16 MiB, which is past the limit."
            raise UnreadableError(Code.TOO_LARGE, message)
        with open(path, "rb", buffering=0) as file:
            return file.read().decode()
    except OSError as error:
        raise UnreadableError(Code.UNREADABLE_FILE, f"Cannot read it: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        message = (
            f"The file is not UTF-8 (byte 0x{error.object[error.start]:02X}). Save it as UTF-8."
        )
        raise UnreadableError(
            Code.NOT_UTF8, message, error.object[: error.start].decode()
        ) from None


def replace_text(path: str, old: str, new: str) -> None:
    """Atomically, keeping the file's mode and any symlink, and only if it still holds `old`."""
    target = os.path.realpath(path)
    temporary = None
    try:
        status = os.stat(target)
        if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
            raise WriteRefusedError("the file is read-only")
        fd, temporary = tempfile.mkstemp(".tmp", ".casefile-", os.path.dirname(target))
        with open(fd, "wb") as file:
            file.write(new.encode())
            file.flush()
            os.fsync(fd)
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(temporary, status.st_uid, status.st_gid)
        os.chmod(temporary, stat.S_IMODE(status.st_mode))
        if read_text(target) != old:
            raise WriteRefusedError("the file changed during the run")
        os.replace(temporary, target)
        temporary = None
    except UnreadableError:
        raise WriteRefusedError("the file changed during the run") from None
    except OSError as error:
        raise WriteRefusedError(f"cannot write it: {error.strerror}") from None
    finally:
        if temporary:
            with suppress(OSError):
                os.remove(temporary)


def create_text(path: str, text: str) -> None:
    """Never overwrites."""
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "xb") as file:
            file.write(text.encode())
    except FileExistsError:
        raise WriteRefusedError("it already exists") from None
    except OSError as error:
        raise WriteRefusedError(f"cannot write it: {error.strerror}") from None


def stamp(path: str) -> tuple[int, int] | None:
    """Differs after the file is written to or removed."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
