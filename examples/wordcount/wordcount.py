"""Prints the most frequent words of some files, or of standard input."""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(prog="wordcount", description=__doc__)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--top", type=int, default=3)
    options = parser.parse_args()
    try:
        texts = [Path(name).read_text(encoding="utf-8") for name in options.files]
    except OSError as error:
        print(f"wordcount: {error.filename}: {error.strerror}", file=sys.stderr)
        return 1
    words = re.findall(r"\w+", " ".join(texts or [sys.stdin.read()]).lower())
    for word, count in Counter(words).most_common(options.top):
        print(count, word)
    return 0


if __name__ == "__main__":
    sys.exit(main())
