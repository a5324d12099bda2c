"""Reads tests/labs/*.edits, and makes the edits. tests/labs/README.md gives the format."""

import dataclasses
import pathlib
import re

DATA = pathlib.Path(__file__).resolve().parents[1] / "labs"


@dataclasses.dataclass
class Change:
    """One `##` section: what a student does for a step, or a mistake."""
    lab: str
    title: str
    fails: int      # the step that must catch a mistake
    says: list      # words that its report must contain
    edits: list     # (file, function or "", text)

    def __str__(self):
        return f"{self.lab}: {self.title}"

    def apply(self, folder):
        for name, function, text in self.edits:
            path = folder / name
            source = path.read_text()
            edited = with_body(source, function, text) if function else patched(source, text)
            path.write_text(edited)


def with_body(source, function, body):
    found = re.search(rf"^\w[^\n;=]*\b{function}\([^;{{]*\{{\n(.*?)^\}}", source, re.M | re.S)
    assert found, f"no function {function}"
    return source[:found.start(1)] + body + "\n" + source[found.end(1):]


def patched(source, text):
    old, new = ("\n".join(line[1:] for line in text.splitlines() if line.startswith(sign))
                for sign in "-+")
    assert source.count(old) == 1, f"not there exactly once:\n{old}"
    return source.replace(old, new)


def read(path):
    for section in re.split(r"^## ", path.read_text(), flags=re.M)[1:]:
        head, *edits = re.split(r"^@ ", section, flags=re.M)
        fails = re.search(r"^fails step (\d+)$", head, re.M)
        yield Change(path.stem, head.splitlines()[0], int(fails[1]) if fails else 0,
                     re.findall(r"^says (.*)", head, re.M),
                     [re.fullmatch(r"(\S+) ?(\w*)\n(.*?)\n*", edit, re.S).groups()
                      for edit in edits])


CHANGES = [change for path in sorted(DATA.glob("*.edits")) for change in read(path)]
MISTAKES = [change for change in CHANGES if not change.title.startswith("step ")]


def steps_of(lab):
    return [change for change in CHANGES if change.lab == lab and change.title.startswith("step ")]
