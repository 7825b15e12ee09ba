"""The list of calls that accepting writes."""

import os

from casefile_lsp.compare.calls import is_same_call
from casefile_lsp.compare.contents import pattern_for
from casefile_lsp.compare.mismatch import Mismatch
from casefile_lsp.core.loading import CaseFile
from casefile_lsp.display import encode
from casefile_lsp.model import Call, CallMade, Like, Reply
from casefile_lsp.spec.render import Value, text_or_binary
from casefile_lsp.spec.rewrite import Kept, Relisting
from casefile_lsp.words import command_line


def relisted_calls(file: CaseFile, mismatch: Mismatch, made: tuple[CallMade, ...]) -> Relisting:
    assert mismatch.diff is not None
    calls, cwd = file.case.steps[mismatch.step].calls or (), mismatch.reading.cwd
    hunks = mismatch.diff.hunks
    unmade = [row for hunk in hunks for row in hunk.expected]
    new = [made[at] for hunk in hunks for at in hunk.actual]
    still_made = {row for row in unmade if any(is_same_call(calls[row], call, cwd) for call in new)}
    items: list[Kept | Value] = []
    done = 0
    for hunk in hunks:
        items += map(Kept, range(done, hunk.expected.start))
        for at in hunk.actual:
            moved = next((row for row in unmade if is_same_call(calls[row], made[at], cwd)), None)
            here = (row for row in hunk.expected if row in unmade and row not in still_made)
            reworded = next((row for row in here if _is_reworded(calls[row], made[at])), None)
            run = _run(made[at], mismatch)
            if moved is not None:
                unmade.remove(moved)
                items.append(Kept(moved))
            elif reworded is not None:
                unmade.remove(reworded)
                items.append(Kept(reworded, ("run", run)))
            else:
                items.append({"run": run} if isinstance(run, dict) else run)
        done = hunk.expected.stop
    items += map(Kept, range(done, len(calls)))
    # A program that gave up at an unexpected call may go on to these once that call succeeds.
    # Until the next run shows it, dropping them would lose a reply or let a real program run.
    if any(call.reply is None for call in made) and done == len(calls):
        stubbed = {*file.config.stubs, *(call.words[0] for call in made)}
        items += [
            Kept(row)
            for row in hunks[-1].expected
            if row in unmade and (calls[row].reply != Reply() or calls[row].program not in stubbed)
        ]
    return Relisting(items)


def _is_reworded(entry: Call, call: CallMade) -> bool:
    """The same call with other arguments, whose reply or check of stdin must not be lost."""
    if entry.reply == Reply() or entry.program != call.words[0]:
        return False
    return entry.stdin is not None or (
        not isinstance(entry.run, Like) and entry.run[:2] == call.words[:2]
    )


def _run(call: CallMade, mismatch: Mismatch) -> Value:
    line = encode(command_line(call.words))
    if os.path.dirname(mismatch.reading.cwd) in line:
        return {"like": text_or_binary(pattern_for(line, mismatch.reading))}
    return text_or_binary(line)
