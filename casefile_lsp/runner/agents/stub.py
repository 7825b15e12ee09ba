"""Stands in for a program: records the call, and gives the first unused reply that fits it.

Usage: stub.py FOLDER PROGRAM [ARG...]. It imports next to nothing, so that it starts fast.
"""

import marshal
import os
import sys
import time

MOST_STDIN_BYTES = 64 * 1024 * 1024 + 1
ABANDONED_LOCK_SECONDS = 5


def fits(wanted: bytes | list[bytes], words: list[bytes], library: str) -> bool:
    if isinstance(wanted, list):
        return wanted == words
    if library not in sys.path:
        sys.path.append(library)
    import re2

    return re2.fullmatch(wanted, b"\0".join(words)) is not None


def acquire(lock: str) -> None:
    while True:
        try:
            os.mkdir(lock)
            return
        except FileExistsError:
            time.sleep(0.001)
        try:
            if time.time() - os.stat(lock).st_mtime > ABANDONED_LOCK_SECONDS:
                os.rmdir(lock)
        except OSError:
            continue


def claim(record: str, words: list[bytes], candidates: list[int]) -> int | None:
    """Under a lock, so that concurrent calls are logged in the order that they take replies."""
    lock = os.path.join(record, "lock")
    acquire(lock)
    try:
        unused = (n for n in candidates if not os.path.exists(os.path.join(record, str(n))))
        number = next(unused, None)
        if number is not None:
            open(os.path.join(record, str(number)), "wb").close()
        with open(os.path.join(record, "log"), "ab") as log:
            log.write(marshal.dumps((words, number)))
        return number
    finally:
        os.rmdir(lock)


def main() -> int:
    folder, words = sys.argv[1], [os.fsencode(word) for word in sys.argv[2:]]
    record = os.path.join(folder, "record")
    with open(os.path.join(folder, "replies"), "rb") as file:
        library, table = marshal.loads(file.read())
    number = claim(
        record, words, [n for n, row in enumerate(table) if fits(row[0], words, library)]
    )
    if number is None:
        return 127
    _, stdout, stderr, exit_code, reads_stdin = table[number]
    if reads_stdin and sys.stdin is not None:
        with open(os.path.join(record, str(number)), "wb") as received:
            received.write(sys.stdin.buffer.read(MOST_STDIN_BYTES))
    for fd, reply in ((1, stdout), (2, stderr)):
        try:
            while reply:
                reply = reply[os.write(fd, reply) :]
        except OSError:
            continue  # The caller stopped reading, as `head` does.
    return int(exit_code)


if __name__ == "__main__":
    os._exit(main())
