"""Seeded inputs."""

import random
from textwrap import indent

WORDS = ["alpha", "beta", "gamma", "delta", "index", "value", "total", "naïve", "count", "item"]


def prose(seed: int, lines: int) -> str:
    chance = random.Random(seed)
    return "".join(" ".join(chance.choices(WORDS, k=6)) + f" {n}\n" for n in range(lines))


def block(key: str, text: str) -> str:
    return f"{key}: |\n{indent(text, '  ')}"


def cat_case(seed: int, *, passes: bool = True) -> str:
    text = prose(seed, 3)
    return f"args: [in.txt]\n{block('in.txt', text)}{block('stdout', text if passes else 'old')}"


def cat_suite(count: int, *, passes: bool = True) -> dict[str, str]:
    cases = {f"g{n // 100}/c{n}.case.yaml": cat_case(n, passes=passes) for n in range(count)}
    return cases | {"casefile.yaml": "command: cat\n"}


def long_case(lines: int) -> str:
    """A fixture for each ten lines, and one expected line that differs."""
    fixtures = "".join(block(f"src/f{n}.txt", prose(n, 9)) for n in range(lines // 10 - 1))
    expected = prose(0, 9).replace(" 4\n", " wrong\n")
    return f"# A long case.\nargs: [src/f0.txt]\n{fixtures}{block('stdout', expected)}"


def javascript(seed: int) -> tuple[str, str]:
    """A module, and its outline."""
    chance = random.Random(seed)
    names = [f"{chance.choice(WORDS[:7])}{n}" for n in range(chance.randint(4, 12))]
    body = "(a, b) {\n  const c = [a, b].map((x) => x * 2);\n  return c.length ? c[0] : null;\n}\n"
    outline = "".join(f"[L{4 * n + 1}] {name}\n" for n, name in enumerate(names))
    return "".join(f"function {name}{body}" for name in names), outline
