"""A short seeded run of the fuzzer. For a long one, set FUZZ_RUNS."""

import os
import struct
import subprocess

from tests.harness import BUILD, gputrace
from tests.report.traces import BLAS, CHUNK, GRAPHS, HEADER, MAGMA_CG, RATES, TIMED


def as_input(data, most):
    """The start of each writer's records, as the target wants them."""
    for start in range(0, len(data), CHUNK):
        writer, sequence, length = struct.unpack_from("<IQI", data, start + 12)
        records = data[start + HEADER :][: min(length, most)]
        if sequence == 0:
            yield struct.pack("<BH", writer, len(records)) + records


def test_no_input_crashes_hangs_or_fills_the_memory(tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for trace in (BLAS, GRAPHS, MAGMA_CG, RATES):
        for last in range(8):
            seed = b"".join(as_input(trace.read_bytes(), 3000 * (1 + last))) + bytes([last])
            (corpus / f"{trace.stem}{last}").write_bytes(seed)
    for name, trace in TIMED.items():
        (corpus / name).write_bytes(b"".join(as_input(trace.read_bytes(), 40000)) + bytes([6]))
    gputrace("seal", "-o", tmp_path / "sealed", RATES)
    unpacked = subprocess.run(["zstd", "-dc", tmp_path / "sealed"], capture_output=True, check=True)
    (corpus / "sealed").write_bytes(unpacked.stdout[:100000])

    runs = os.environ.get("FUZZ_RUNS", "3000")
    limits = ["-timeout=20", "-malloc_limit_mb=64", "-rss_limit_mb=2048"]
    command = [BUILD / "bin" / "fuzz_reader", "-seed=1", f"-runs={runs}", *limits, corpus]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stderr[-6000:]
    assert f"Done {runs} runs" in result.stderr
