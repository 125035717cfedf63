"""Which folder may include which, and what the preload brings into a process."""

import re

from tests.harness import BUILD, PRELOAD, SOURCE, run
from tools.catalogue import signatures
from tools.catalogue.libraries import LIBRARIES

# A folder includes itself, those after it, and schema/.
LAYERS = {
    "interpose": ["hooks", "device", "guard", "record", "real"],
    "report": ["cli", "views", "rules", "model", "read"],
    "schema": [],
}


def test_includes_point_downwards():
    wrong, count = [], 0
    for half, layers in LAYERS.items():
        for path in (SOURCE / half).rglob("*"):
            if path.suffix not in (".c", ".h", ".S", ".inc"):
                continue
            below = layers[layers.index(path.parent.name) :] if layers else []
            allowed = ("schema/", "hooks.inc", *(f"{half}/{layer}/" for layer in below))
            for included in re.findall(r'#\s*include "(.*)"', path.read_text()):
                count += 1
                if not included.startswith(allowed) or ".." in included:
                    wrong.append((str(path), included))
    assert count > 100
    assert not wrong


def test_preload_needs_only_libc():
    assert re.findall(r"NEEDED.*\[(.*)\]", run(["readelf", "-d", PRELOAD]).stdout) == ["libc.so.6"]


def test_preload_exports_exactly_its_hooks():
    lines = run(["nm", "-D", "--defined-only", PRELOAD]).stdout.splitlines()
    exported = {line.split()[2] for line in lines if line.split()[1] != "A"}
    hooks = {
        f"{symbol}@{version}"
        for library in LIBRARIES
        for symbol in signatures.load(library.name).calls
        for version in ("GPUTRACE_ANY", *library.sonames)
    }
    ways_out = {
        "_exit",
        "_Exit",
        "daemon",
        "fexecve",
        *(f"exec{form}" for form in ["l", "le", "lp", "v", "ve", "vp", "vpe"]),
    }
    clocks = {
        "clock_gettime",
        "gettimeofday",
        "timespec_get",
        "time",
        "clock",
        "times",
        "getrusage",
    }
    dates = {f"{name}time{suffix}" for name in ("local", "gm", "c") for suffix in ("", "_r")}
    assert exported == hooks | ways_out | clocks | dates | {
        "dlsym",
        "dlclose",
        "__asan_default_options",
    }


def test_installation_can_be_moved(tmp_path):
    run(["cmake", "--install", BUILD, "--prefix", tmp_path / "first"])
    prefix = (tmp_path / "first").rename(tmp_path / "new place")
    assert (prefix / "lib" / "libgputrace.so").exists()
    result = run(
        [prefix / "bin" / "gputrace", "run", BUILD / "standin" / "work", "mixed"], tmp_path
    )
    assert "cublasDgemm" in result.stderr
