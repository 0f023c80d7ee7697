"""Finds the code in Markdown pages. docs/building.md describes the comments that adjust how it runs."""

import re
import textwrap
from dataclasses import dataclass

DIRECTIVE = r"<!-- test: (\w+)\s*((?:(?!-->).)*?)\s*-->\s*"
BLOCK = re.compile(rf"(?P<directives>(?:{DIRECTIVE})*)^ *```(?P<language>[^\n]*)\n(?P<code>.*?)^ *```$", re.M | re.S)


@dataclass
class Block:
    language: str
    code: str
    setup: str = ""
    append: str = ""
    needs: str = ""
    file: str = ""
    fresh: bool = False


def blocks_in(text):
    """Raises TypeError for a directive that Block does not know."""
    blocks = []
    for match in BLOCK.finditer(text):
        directives = {word: rest or True for word, rest in re.findall(DIRECTIVE, match["directives"], re.S)}
        blocks.append(Block(match["language"].strip(), textwrap.dedent(match["code"]), **directives))
    return blocks


def cpp_program(blocks):
    """Each block opens a scope within the last, so that it sees the earlier names and may declare them again."""
    lines = "".join(f"{{\n{block.setup}\n{{\n{block.code}" for block in blocks).splitlines()
    includes = [line for line in lines if line.startswith("#include")]
    body = [line for line in lines if line not in includes]
    start = "int main() { roost::Matrix A(roost::csr(n, row_start, column, value)); roost::Solver solver(A);"
    return "\n".join(['#include "prelude.hpp"', *includes, start, *body, "}}" * len(blocks), "}"])


def python_program(blocks):
    start = "from prelude import *\nimport roost\nsolver = roost.Solver(A)"
    return "\n".join([start, *(f"{block.setup}\n{block.code}" for block in blocks)])


def shell_script(blocks):
    commands = []
    for block in blocks:
        commands.append(block.setup)
        for line in block.code.replace("\\\n", " ").splitlines():
            command = re.sub(r"(^|\s+)#.*", "", line)
            if command not in ("", "make test"):
                commands.append(f"{command} {block.append} || exit")  # bash -e lets `a && b` fail at a
    return "\n".join(commands)
