"""A file's bytes before and after its edits."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from md_graph.errors import RefusedEditError
from md_graph.model import TextEdit
from md_graph.syntax.document import split_lines
from md_graph.text import decode

# A link's path and its fragment are one token each.
_TOKEN = re.compile(rb"""[^\s()\[\]<>"'|#=]+|.""", re.DOTALL)


class Rewrite(NamedTuple):
    path: str
    before: bytes
    after: bytes

    def reversed(self) -> Rewrite:
        return Rewrite(self.path, self.after, self.before)

    def applied_to(self, current: bytes) -> bytes:
        """This change, made in whatever the file holds by now. Anyone else's edits stay."""
        if current in (self.before, self.after):
            return self.after
        if _is_cut_short(current, self.before, self.after) or _is_cut_short(current, self.after, self.before):
            return self.after
        return _merge(self.before, self.after, current)


def prepare(root: Path, path: str, planned_lines: Sequence[str], edits: Sequence[TextEdit]) -> Rewrite:
    """Each edit lies within one line. A BOM, line ends and damaged bytes stay as they are."""
    before = (root / path).read_bytes()
    if split_lines(decode(before)) != planned_lines:
        raise RefusedEditError(f"{path} changed meanwhile. Nothing was changed. Run the command again.")
    bom = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
    lines = before.removeprefix(bom).splitlines(keepends=True)
    for span, text in sorted(edits, reverse=True):
        line = lines[span.line]
        lines[span.line] = (
            line[: _offset(line, span.column)] + text.encode() + line[_offset(line, span.end_column) :]
        )
    return Rewrite(path, before, bom + b"".join(lines))


def _offset(line: bytes, column: int) -> int:
    """The length of the longest prefix that decodes to `column` characters."""
    if line.isascii():
        return column
    sizes = range(len(line) + 1)
    return bisect_right(sizes, column, key=lambda size: len(line[:size].decode("utf-8", "replace"))) - 1


def padded(content: bytes, old_content: bytes) -> bytes:
    """What is written over `old_content`. If a crash prevents the truncation, only blank lines are left."""
    return content.ljust(len(old_content), b"\n")


def _is_cut_short(current: bytes, old: bytes, new: bytes) -> bool:
    """Whether `current` is what a write of `new` over `old` leaves when it stops part of the way."""
    from rapidfuzz.distance import Prefix

    written = Prefix.similarity(current, padded(new, old))
    return len(current) >= len(old) and current[written:] == old[written:]


def _merge(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Makes in `theirs` each change from `base` to `ours`, unless they changed that very place."""
    base_tokens, our_tokens, merged = _TOKEN.findall(base), _TOKEN.findall(ours), _TOKEN.findall(theirs)
    untouched = [block for block in _compare(base_tokens, merged) if block.is_equal]
    for change in reversed(_compare(base_tokens, our_tokens)):
        if change.is_equal:
            continue
        # With a token on each side, so that a mere insertion has a place to be found by.
        first, end = max(0, change.start - 1), min(len(base_tokens), change.end + 1)
        for block in untouched:
            if block.start <= first and end <= block.end:
                shift = block.new_start - block.start
                replacement = our_tokens[change.new_start : change.new_end]
                merged[change.start + shift : change.end + shift] = replacement
    return b"".join(merged)


class _Stretch(NamedTuple):
    """Half-open ranges of tokens, in the old text and in the new."""

    is_equal: bool
    start: int
    end: int
    new_start: int
    new_end: int


def _compare(old: list[bytes], new: list[bytes]) -> list[_Stretch]:
    """Equal and differing stretches, in turn."""
    from rapidfuzz.distance import Levenshtein

    stretches: list[_Stretch] = []
    for tag, start, end, new_start, new_end in Levenshtein.opcodes(old, new, score_hint=64).as_list():
        if tag != "equal" and stretches and not stretches[-1].is_equal:
            stretches[-1] = stretches[-1]._replace(end=end, new_end=new_end)
        else:
            stretches.append(_Stretch(tag == "equal", start, end, new_start, new_end))
    return stretches
