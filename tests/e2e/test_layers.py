"""The layers of docs/architecture.md, read from the includes and from the object files."""
import graphlib
import re
import subprocess

from support import BUILD, ROOT

MAY_USE = {
    "trace": set(),
    "queue": {"trace"},
    "core": {"trace", "queue"},
    "io": {"trace", "queue", "core"},
    "variants": {"trace", "queue", "core", "io"},
    "lang": {"trace", "queue", "core", "io"},
    "viz": {"trace"},
    "labs": {"trace", "queue", "core", "io", "variants", "lang", "viz"},
    "cli": {"trace", "queue", "core", "io", "variants", "lang", "viz", "labs"},
}


def sources(pattern):
    return [path.relative_to(ROOT) for folder in MAY_USE
            for path in sorted((ROOT / folder).rglob(pattern))]


def test_each_folder_includes_only_what_it_may():
    public = {path.name: path.parts[0] for path in sources("strm*.h")}
    strays = []
    for path in sources("*.[ch]"):
        for name in re.findall(r'^#include "(.*)"', (ROOT / path).read_text(), re.M):
            folder = public.get(name, name.split("/")[0])
            if folder not in MAY_USE[path.parts[0]] | {path.parts[0]}:
                strays.append(f"{path} includes {name}")
    assert strays == []


def test_no_files_call_each_other_in_a_circle():
    objects = [str(path.with_suffix(".o")) for path in sources("*.c")
               if path.parts[:2] not in [("labs", "course"), ("labs", "harness")]]
    listing = subprocess.run(["nm", "-A", "-P", *objects], cwd=BUILD / "obj", check=True,
                             capture_output=True, text=True).stdout
    symbols = [line.replace(":", "").split()[:3] for line in listing.splitlines()]
    home = {name: file for file, name, kind in symbols if kind == "T"}
    calls = {file: set() for file in objects}
    for file, name, kind in symbols:
        if kind == "U" and name in home:
            calls[file].add(home[name])
    assert "core/task.o" in calls["core/loop.o"]
    graphlib.TopologicalSorter(calls).prepare()
