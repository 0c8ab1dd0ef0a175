"""Runs the examples in README.md and docs/. docs/building.md gives the conventions."""

import doctest
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

import coalix

ROOT = Path(__file__).parents[2]
BUILD = os.environ.get("COALIX_BUILD")
FENCE = re.compile(
    r"^(?:<!-- (?P<mark>.*?) -->\n)?```(?P<language>\w*)\n(?P<code>(?s:.*?))^```\n"
    r"(?:```json\n(?P<json>(?s:.*?))^```\n)?",
    re.MULTILINE,
)
DURATION = re.compile(r"(under )?\d+\.\d+ s\b")


@dataclass
class Block:
    page: Path
    line: int
    mark: str
    language: str
    code: str

    def is_example(self):
        if self.language == "sh":
            return bool(re.search(r"^coalix ", self.code, re.MULTILINE))
        return self.language in ("python", "pycon", "console", "cpp")


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    for fence in FENCE.finditer(text):
        line = text.count("\n", 0, fence.start("code")) + 1
        output = (fence["json"] or "") if fence["language"] == "console" else ""
        yield Block(page, line, fence["mark"] or "", fence["language"], fence["code"] + output)


PAGES = {page: [*blocks_of(page)] for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = [block for blocks in PAGES.values() for block in blocks if block.is_example()]


def same_output(shown, printed):
    if shown.startswith("{"):
        return json_objects(shown) == json_objects(printed)
    shown, printed = (DURATION.sub("some time", text) for text in (shown, printed))
    return doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)


def json_objects(text):
    return [json.loads(line) | {"seconds": None} for line in re.split(r"\n(?={)", text)]


class Checker(doctest.OutputChecker):
    def check_output(self, want, got, optionflags):
        return want == got if want.startswith("{") else same_output(want, got)


def shell(command, with_errors):
    programs = f"{BUILD}/bin:" if BUILD else ""
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        env=os.environ | {"PATH": programs + os.environ["PATH"]},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if with_errors else None,
        encoding="utf-8",
        check=False,
    )


def run_console(code):
    for command, shown in re.findall(
        r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE
    ):
        done = shell(command, with_errors=not shown.startswith("{"))
        if shown.strip():
            assert same_output(shown.rstrip() + "\n", done.stdout), f"$ {command}\n{done.stdout}"
        else:
            assert done.returncode == 0, f"$ {command}\n{done.stdout}"


def run(block, names):
    if block.language == "python":
        exec(compile("\n" * (block.line - 1) + block.code, block.page, "exec"), names)
    elif block.language == "pycon":
        where = (block.page.name, str(block.page), block.line - 1)
        session = doctest.DocTestParser().get_doctest(block.code, names, *where)
        assert doctest.DocTestRunner(Checker(), False).run(session, clear_globs=False).failed == 0
        names.update(session.globs)
    elif block.language == "console":
        run_console(block.code)
    else:
        commands = re.findall(r"^coalix (?:.*\\\n)*.*\n", block.code, re.MULTILINE)
        run_console("".join(f"$ {command}" for command in commands))


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """One for each page, with examples/ and the blocks that are marked as files."""
    made = {page: tmp_path_factory.mktemp(page.stem) for page in PAGES}
    for page, folder in made.items():
        (folder / "examples").symlink_to(ROOT / "examples")
        for block in PAGES[page]:
            if block.mark.startswith("file: "):
                (folder / block.mark.removeprefix("file: ")).write_text(block.code, "utf-8")
    return made


@pytest.fixture(scope="module")
def namespaces():
    return {page: {} for page in PAGES}


@pytest.mark.parametrize(
    "block",
    [block for block in EXAMPLES if block.language != "cpp" or block.mark.startswith("not run: ")],
    ids=lambda block: f"{block.page.name}:{block.line}",
)
def test_an_example_runs_and_prints_what_is_shown(block, folders, namespaces, monkeypatch):
    if block.mark.startswith("not run: "):
        pytest.skip(block.mark)
    if block.mark == "gpu" and coalix.solve([0, 1], device="gpu").status == "no_device":
        pytest.skip("there is no GPU")
    monkeypatch.chdir(folders[block.page])
    run(block, namespaces[block.page])


def cpp_program():
    """Each page is a function, and each block a scope within that of the block before."""
    outer = re.compile(r"^#include.*\n|^struct .*\{\n(?s:.*?)^\};\n", re.MULTILINE)
    top, calls = "#include <coalix/coalix.hpp>\n#include <iostream>\n", ""
    for blocks in PAGES.values():
        blocks = [b for b in blocks if b.language == "cpp" and not b.mark.startswith("not run: ")]
        for block in blocks:
            top += "".join(outer.findall(block.code))
            body = outer.sub(lambda moved: "\n" * moved[0].count("\n"), block.code)
            calls += f'{{\n#line {block.line} "{block.page}"\n{body}'
        calls += "}" * len(blocks) + "\n"
    assert calls.strip()
    return f"{top}int main() {{\n{calls}}}\n"


@pytest.mark.skipif(not BUILD, reason="COALIX_BUILD names no build folder")
def test_the_cpp_examples_compile_and_run(tmp_path):
    (tmp_path / "examples.cpp").write_text(cpp_program(), "utf-8")
    headers = [f"-I{ROOT}/{folder}/include" for folder in ("layouts", "solver", "bench")]
    library = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib,--allow-shlib-undefined", "-lcoalix"]
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-O1"]
    subprocess.run([*compiler, *headers, "examples.cpp", *library], cwd=tmp_path, check=True)
    subprocess.run(["./a.out"], cwd=tmp_path, check=True)


def test_output_may_differ_only_in_its_timings():
    assert same_output("Worth 5, in under 0.001 s.\n", "Worth 5, in 1.2 s.\n")
    assert not same_output("Worth 5, in 0.1 s.\n", "Worth 6, in 0.1 s.\n")
    assert same_output('{"value": 5,\n "seconds": 1}\n', '{"value":5,"seconds":2}\n')
    assert not same_output('{"value": 5}\n', '{"value":6}\n')
