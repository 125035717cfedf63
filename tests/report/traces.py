"""Traces recorded on an H100, and ways to alter them."""

import struct

from tests.harness import SOURCE

POWER_METHOD = SOURCE / "examples" / "power_method.gtrace"
MAGMA_LU = SOURCE / "tests" / "traces" / "magma_lu.gtrace"
BLAS = SOURCE / "tests" / "traces" / "blas.gtrace"
MAGMA_CG = SOURCE / "tests" / "traces" / "magma_cg.gtrace"
GRAPHS = SOURCE / "tests" / "traces" / "graphs.gtrace"
RATES = SOURCE / "tests" / "traces" / "rates.gtrace"
TIMED = {
    name: SOURCE / "tests" / "traces" / f"{name}.gtrace"
    for name in ("event_timer", "sparse_solve", "zgemm_phases")
}

CHUNK, HEADER = 65536, 32


def crc32c(data):
    total = 0xFFFFFFFF
    for byte in data:
        total ^= byte
        for _ in range(8):
            total = total >> 1 ^ 0x82F63B78 * (total & 1)
    return total


def with_right_checksums(data):
    data = bytearray(data)
    for start in range(0, len(data), CHUNK):
        (length,) = struct.unpack_from("<I", data, start + 24)
        covered = data[start : start + 24] + data[start + HEADER :][: min(length, CHUNK - HEADER)]
        struct.pack_into("<I", data, start + 28, crc32c(covered))
    return bytes(data)


def used_offsets(data):
    """Those of each chunk's header and records."""
    for start in range(0, len(data), CHUNK):
        yield from range(start, start + HEADER + struct.unpack_from("<I", data, start + 24)[0])
