"""Puts a report's rows beside what CUPTI saw of the same program in a run of its own."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from tests.harness import rows_by


class Comparison(NamedTuple):
    row: dict
    truth: int

    @property
    def miss(self):
        return self.row["device_ns"] - self.truth

    @property
    def is_close(self):
        return abs(self.miss) <= max(0.03 * self.truth, 1500 * self.row["count"])

    @property
    def is_covered(self):
        return abs(self.miss) <= self.row["device_error_ns"]

    def __str__(self):
        truth, miss, error = (
            figure / self.row["count"] / 1000
            for figure in (self.truth, self.miss, self.row["device_error_ns"])
        )
        name = f"{self.row['kernel'] or self.row['name']} {self.row.get('shape') or ''}"
        return f"{name:40.40} {self.row['count']:6} x {truth:8.2f} us {miss:+6.2f} +- {error:.2f}"


def by_kernel(trace, reference):
    truth = Counter()
    for work in reference:
        truth[work.symbol] += work.nanoseconds
    return [Comparison(row, truth[row["kernel_symbol"]]) for row in rows_by("kernel", trace)]


def by_shape(trace, reference, output):
    """`output` lists the calls, and a row says how many pieces of work each of its calls has."""
    rows = {}
    for row in rows_by("shape", trace):
        sizes = (str(row[key]) for key in ("m", "n", "k", "size_bytes") if row[key])
        rows[" ".join(("call", row["name"], *sizes))] = row
    truth, pieces = Counter(), iter(reference)
    for call in output.splitlines():
        count = sum(rows[call][kind] for kind in ("kernels", "copies", "memsets"))
        truth[call] += sum(w.nanoseconds for w in islice(pieces, count // rows[call]["count"]))
    assert not list(pieces)
    return [Comparison(rows[call], nanoseconds) for call, nanoseconds in truth.items()]
