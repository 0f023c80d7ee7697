"""Runs the code in the README and the docs."""

import gzip
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from pages import blocks_in, cpp_program, python_program, shell_script
from prelude import A, b, cols, rows, values

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


def programs():
    for page in PAGES:
        blocks = blocks_in(page.read_text())
        groups = defaultdict(list)
        for block in blocks:
            if block.language != "text" and not block.file:
                groups[block.language, block.needs, "fresh" * block.fresh].append(block)
        files = {block.file: block.code for block in blocks if block.file}
        for key, group in groups.items():
            marks = [pytest.mark.fresh] * group[0].fresh
            yield pytest.param(group, files, id="-".join(filter(None, [page.stem, *key])), marks=marks)


def write_samples(folder):
    scipy.io.mmwrite(folder / "A.mtx", A)
    scipy.io.mmwrite(folder / "b.mtx", b[:, None])
    scipy.io.mmwrite(folder / "changes.mtx", scipy.sparse.coo_array((values, (rows, cols)), shape=A.shape))
    np.save(folder / "b.npy", b)
    (folder / "A.mtx.gz").write_bytes(gzip.compress((folder / "A.mtx").read_bytes()))


@pytest.mark.parametrize(("blocks", "files"), list(programs()))
def test_the_code_runs(blocks, files, request):
    language = blocks[0].language
    shell = request.getfixturevalue("fresh_shell" if blocks[0].fresh else "shell")
    for need in blocks[0].needs.split():
        if need == "mpi":
            if not shutil.which("mpicxx"):
                pytest.skip("MPI is not installed")
        elif need != "gpu":
            pytest.importorskip(need)
        elif "cuda:0" not in shell("roost devices"):
            pytest.skip("there is no GPU")
    write_samples(shell.folder)
    if language == "cpp":
        shutil.copy(HERE / "prelude.hpp", shell.folder)
        (shell.folder / "page.cpp").write_text(cpp_program(blocks))
        shell("g++ -std=c++20 page.cpp $(pkg-config --cflags --libs roost) -o page && ./page")
    elif language == "python":
        shutil.copy(HERE / "prelude.py", shell.folder)
        (shell.folder / "page.py").write_text(python_program(blocks))
        shell("python page.py")
    else:
        assert language == "sh", f"a block in {language!r} cannot be run; see 'Code in the docs' in docs/building.md"
        if not blocks[0].fresh:
            for name, code in files.items():
                (shell.folder / name).write_text(code)
        shell(shell_script(blocks))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_block_is_missed(page):
    text = page.read_text()
    blocks = blocks_in(text)
    assert 2 * len(blocks) == sum(line.lstrip().startswith(("```", "~~~")) for line in text.splitlines())
    if any(block.file for block in blocks):
        assert any(block.language == "sh" and not block.fresh for block in blocks), "nothing builds the page's files"


def test_a_failing_line_fails_the_page(shell):
    with pytest.raises(AssertionError, match="absent.mtx"):
        shell(shell_script(blocks_in("```sh\nroost info absent.mtx && true\ntrue\n```")))
