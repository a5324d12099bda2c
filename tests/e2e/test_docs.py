"""The manual cannot drift: its commands are run, and its output, code and links are checked."""
import functools
import os
import re
import shutil
import subprocess
import textwrap

import pytest

from support import BUILD, ENVIRONMENT, PLAIN, ROOT, TIMEOUT

README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)

FENCED = r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```$"
INDENTED = r"(?<=\n\n)(?P<indented>(?:    .*\n|\n(?=    ))+)"
BLOCK = re.compile(f"{FENCED}|{INDENTED}", re.M)

# These are not run. They install packages, take minutes or build in the checkout; the goals of
# each `make` must still exist.
NOT_RUN = re.compile(r"make\b")


def blocks(page):
    """Each code block's language, which is "sh" if it names none, and its text."""
    return [(match["language"] or "sh", match["fenced"] or textwrap.dedent(match["indented"]))
            for match in BLOCK.finditer(page.read_text())]


def prose(page):
    return BLOCK.sub("", page.read_text())


# ---- Commands ----

def commands(page):
    """Each command, and the output that is shown after it, if any."""
    for language, text in blocks(page):
        if language not in ("sh", "console"):
            continue
        text = re.sub(r"\\\n|(?<=\|)\n", " ", text)
        if text.startswith("$ "):
            yield from re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M)
        else:
            yield from ((line, "") for line in text.splitlines() if line.strip())


def steady(text):
    """The lines without what differs from run to run: times, and the padding that they cause."""
    text = re.sub(r"[\d.]+ (ns|µs|ms|s)\b|\d+\.\d\b", "TIME", text)
    return "".join(" ".join(line.split()) + "\n" for line in text.strip().splitlines())


def is_as_shown(shown, output):
    """A line of "..." stands for any lines, and "..." in a line for any text."""
    pattern = "".join(r"(?:.*\n)*" if line == "..." else
                      ".*".join(map(re.escape, line.split("..."))) + "\n"
                      for line in steady(shown).splitlines())
    return re.fullmatch(pattern, steady(output)) is not None


def test_shown_output_may_differ_only_in_times_and_gaps():
    assert is_as_shown("took 1.5 ms\n...\n3 steps\n", "took  980 µs\na\nb\n3 steps\n")
    assert not is_as_shown("took 1.5 ms\n...\n3 steps\n", "took 1.5 ms\n4 steps\n")
    assert not is_as_shown("a\n", "a\nb\n")
    assert len(list(commands(README))) > 10


@every_page
def test_commands(page, tmp_path):
    """One shell runs a page's commands in order. Other pages begin where the README ends."""
    work, results = tmp_path / "checkout", tmp_path / "results"
    shutil.copytree(ROOT / "docs/examples", work / "docs/examples")
    results.mkdir()
    (work / "build").symlink_to(BUILD)
    script = ["set -o pipefail"]
    if page != README:
        shutil.copy(PLAIN.path("docs/examples/upper"), work)
        script.append("export PATH=$PWD/build:$PATH PKG_CONFIG_PATH=$PWD/build")
    to_run = [(command, shown) for command, shown in commands(page) if not NOT_RUN.match(command)]
    script += [f"{{ {command}\n}} >'{results}/{n}' 2>&1; echo $?"
               for n, (command, _) in enumerate(to_run)]
    statuses = subprocess.run(["bash", "-c", "\n".join(script)], cwd=work, timeout=2 * TIMEOUT,
                              env={**ENVIRONMENT, "HOME": str(tmp_path)}, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, check=True).stdout.split()
    assert len(statuses) == len(to_run)
    for n, (command, shown) in enumerate(to_run):
        output = (results / str(n)).read_text(errors="replace")
        is_right = is_as_shown(shown, output) if shown.strip() else statuses[n] == b"0"
        assert is_right, f"$ {command}\n{output}"


@functools.cache
def make_goals():
    rules = subprocess.run(["make", "-np", "clean"], cwd=ROOT, capture_output=True, text=True,
                           env={**ENVIRONMENT, "MAKEFLAGS": ""}, check=True).stdout
    return set(re.findall(r"^([\w./-]+):", rules, re.M))


@every_page
def test_make_goals_and_options_exist(page):
    """This covers commands in sentences and tables too."""
    named = [command for command, _ in commands(page)] + re.findall(r"`([^`]+)`", prose(page))
    for command in named:
        words = re.split(r" [#|&<>]| -- | -e ", command)[0].split()
        if words[:1] == ["make"]:
            goals = {word for word in words[1:] if re.fullmatch(r"[a-z][a-z-]*", word)}
            assert goals <= make_goals(), command
        elif name := re.match(r"strm ((?:lab )?[a-z][a-z-]*)", command):
            usage = PLAIN.run("strm", *name[1].split(), "--help").stdout.decode()
            options = [word.split("=")[0] for word in words if word.startswith("--")]
            assert all(option in usage for option in options), command


@every_page
def test_code_is_quoted_from_an_example(page):
    examples = [path.read_text() for path in ROOT.glob("docs/examples/**/*.*")]
    for language, text in blocks(page):
        if language in ("c", "strm"):
            assert any(text in example for example in examples), text


# ---- Links and pictures ----

def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))


def anchors(page):
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)]


@every_page
def test_links(page):
    broken = []
    for link in links(page):
        if re.match("https?:", link):
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or target.stat().st_size == 0 or (
                anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES if page != README} <= set(links(README))


def test_every_picture_is_shown_and_has_a_script_that_draws_it():
    pictures = {path.name for path in ROOT.glob("docs/pictures/*")}
    assert pictures == {os.path.basename(link) for page in PAGES for link in links(page)
                        if "pictures/" in link}
    scripts = "".join(path.read_text() for path in ROOT.glob("docs/draw/*")
                      if path.is_file() and os.access(path, os.X_OK))
    drawn = re.findall(r"docs/pictures/([\w-]+)\.|^draw ([\w-]+)", scripts, re.M)
    assert {os.path.splitext(name)[0] for name in pictures} <= {a or b for a, b in drawn}


def test_the_changelog_begins_with_this_version():
    newest = re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1]
    assert PLAIN.run("strm", "--version").stdout.decode() == f"strm {newest}\n"
