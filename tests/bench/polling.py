"""What gputrace adds to each read of a loop that polls a clock."""

import sys
import tempfile
from statistics import median

from tests.harness import BUILD, PRELOAD, run

ROUNDS = 9
SCRIPT = """
import time
start = time.perf_counter()
for _ in range(2_000_000):
    time.perf_counter()
print((time.perf_counter() - start) * 500)
"""


def nanoseconds(**variables):
    with tempfile.TemporaryDirectory() as folder:
        commands = (
            [BUILD / "tests" / "bench" / "calls", "polling", 5],
            [sys.executable, "-c", SCRIPT],
        )
        return [
            float(word)
            for command in commands
            for word in run(command, folder, **variables).stdout.split()
        ]


def main():
    rounds = [(nanoseconds(), nanoseconds(LD_PRELOAD=PRELOAD)) for _ in range(ROUNDS)]
    print(f"Nanoseconds a read, bare and added, as the median of {ROUNDS} runs")
    for i, name in enumerate(("C, one place", "C, two places", "Python")):
        added = median(traced[i] - bare[i] for bare, traced in rounds)
        print(f"{name:15}{median(bare[i] for bare, _ in rounds):6.1f}{added:+7.1f}")


if __name__ == "__main__":
    main()
