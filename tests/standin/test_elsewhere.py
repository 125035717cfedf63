"""Lines for a program that has since been stripped, moved or rebuilt, or is on another machine."""

import os
import pty
import shutil
import subprocess

import pytest

from tests.harness import BUILD, GPUTRACE, PRELOAD, Report, gputrace, rows_by, run
from tests.standin.machines import STANDIN


@pytest.fixture
def program(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "away").mkdir()
    return shutil.copy(STANDIN / "work_static_magma", tmp_path / "bin" / "app")


def record(program, folder):
    run([program, "mixed"], folder, LD_PRELOAD=PRELOAD, LD_LIBRARY_PATH=STANDIN)


def site(*arguments):
    (row,) = rows_by("site", "--filter", "name=cudaMalloc", *arguments)
    return row["site"]


@pytest.mark.parametrize("place", ["bin/own.dbg", "bin/.debug/own.dbg", "away/own.dbg", "by id"])
def test_separate_debug_file(place, program, tmp_path):
    if place == "by id":
        build_id = run(["readelf", "-n", program]).stdout.split("Build ID: ")[1].split()[0]
        place = f"away/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
    (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
    run(["objcopy", "--only-keep-debug", "--compress-debug-sections", program, tmp_path / place])
    run(["objcopy", "--strip-all", f"--add-gnu-debuglink={tmp_path / place}", program])
    record(program, tmp_path)
    assert site("--symbols", tmp_path / "away", "--symbols", "/", tmp_path).startswith("work.c:")
    assert "magma_spotrf_gpu" in Report("--symbols", tmp_path / "away", tmp_path)


def test_moved_program(program, tmp_path):
    record(program, tmp_path)
    program.rename(tmp_path / "away" / "app")
    assert site(tmp_path).startswith("app+0x")
    assert f"{program} is gone" in Report("--by", "site", tmp_path).whole["notes"][0]
    assert site("--symbols", tmp_path / "away", tmp_path).startswith("work.c:")
    (tmp_path / "away" / "app").rename(tmp_path / "app")
    assert site(tmp_path).startswith("work.c:")


def test_change_is_noticed_without_a_build_id(program, tmp_path):
    run(["objcopy", "--remove-section", ".note.gnu.build-id", program])
    record(program, tmp_path)
    assert site(tmp_path).startswith("work.c:")
    os.utime(program, (1, 1))
    assert site(tmp_path).startswith("app+0x")


def test_sealed_run_needs_no_other_file(program, tmp_path):
    run(
        ["sh", "-c", f"{program} mixed; {program} reset"],
        tmp_path,
        LD_PRELOAD=PRELOAD,
        LD_LIBRARY_PATH=STANDIN,
    )
    views = [rows_by(view, tmp_path) for view in ("call", "shape,site", "tree", "stream")]
    dump = gputrace("dump", "--stacks", tmp_path).stdout
    sealed, again = tmp_path / "away" / "run.gtrace", tmp_path / "again"
    assert gputrace("seal", "-o", sealed, tmp_path).stderr == ""
    assert sealed.stat().st_size < 30000
    assert sealed.stat().st_mode & 0o077 == 0
    for path in (program, *tmp_path.glob("*.gtrace")):
        path.unlink()
    gputrace("seal", "-o", again, sealed)
    for trace in (sealed.parent, again):
        assert [rows_by(view, trace) for view in ("call", "shape,site", "tree", "stream")] == views
        assert gputrace("dump", "--stacks", trace).stdout == dump
    assert "File exists" in gputrace("seal", "-o", again, sealed, check=False).stderr


def test_long_work_shows_progress_on_a_terminal_only(tmp_path):
    run([BUILD / "tests" / "bench" / "calls", "shapes", "3"], tmp_path, LD_PRELOAD=PRELOAD)
    assert gputrace("report", tmp_path).stderr == ""
    terminal, follower = pty.openpty()
    subprocess.run(
        [GPUTRACE, "report", tmp_path], stdout=subprocess.PIPE, stderr=follower, check=True
    )
    os.close(follower)
    shown = os.read(terminal, 1 << 16)
    assert b"reading 50%" in shown
    assert shown.endswith(b"\r\x1b[K")
