"""A Markdown page of the manual, as its prose and its fenced blocks."""

import re
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Block:
    number: int  # the line of its opening fence
    language: str
    lead: str  # the last line of prose before it
    lines: list[str] = field(default_factory=list)


@dataclass
class Page:
    prose: list[tuple[int, str]] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


def read_page(path: Path) -> Page:
    page, block, lead, indent = Page(), None, "", ""
    for number, line in enumerate(path.read_text().splitlines(), 1):
        fence = re.fullmatch(r"( *)```(\w*)", line)
        if fence and block:
            block, lead = None, ""
        elif fence:
            indent, block = fence[1], Block(number, fence[2], lead)
            page.blocks.append(block)
        elif block:
            block.lines.append(line.removeprefix(indent))
        elif re.match(r"\s*(```|~~~)", line) or (line.startswith("    ") and not page.prose[-1][1]):
            raise SystemExit(f"{path.name}:{number}: put a block between plain fences, where the tests see it")
        else:
            page.prose.append((number, line))
            lead = line.strip() or lead
    if block:
        raise SystemExit(f"{path.name}:{block.number}: this block is never closed")
    return page
