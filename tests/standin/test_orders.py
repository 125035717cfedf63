"""Seeded random programs, from the calls to the verdict, against a graph of their operations."""

import random
from collections import defaultdict

import pytest

from tests.standin.machines import STANDIN
from tests.timers.scenarios import check

LEGACY, EPISODES = 0, 60


def misses_work(steps):
    before, work, done = {}, set(), set()
    streams, events, launches = defaultdict(set), defaultdict(set), set()
    names = list(range(6))

    def is_blocking(name):
        return name % 6 < 2 or name % 2 == 0

    def blocking_operations():
        return set().union(*(operations for n, operations in streams.items() if is_blocking(n)))

    def issue(index, name, after=frozenset()):
        implied = (
            blocking_operations()
            if name == LEGACY
            else streams[LEGACY]
            if is_blocking(name)
            else set()
        )
        before[index] = {index}.union(*(before[i] for i in streams[name] | implied | after))
        streams[name].add(index)
        return before[index]

    for index, (letter, number, event) in enumerate(steps):
        name = LEGACY if letter == "c" else names[number]
        if letter in "kgc":
            work.add(index)
        if letter in "ch":
            done |= issue(index, name)
        elif letter in "kw":
            issue(index, name, events[event] if letter == "w" else set())
        elif letter == "g":
            launches = issue(index, name, launches)
        elif letter == "r":
            events[event] = issue(index, name)
        elif letter == "n":
            names[number] += 6
        else:
            own = blocking_operations() if name == LEGACY else streams[name]
            awaited = {"e": events[event], "d": set(before)}.get(letter, own)
            done = done.union(*(before[i] for i in awaited))
    return bool(work - done)


def episode(choices):
    letters = choices.choices(
        "kgchrwnseqd", [6, 2, 1, 1, 5, 5, 1, 3, 2, 1, 0.2], k=choices.randint(2, 9)
    )
    letters += choices.choices("seqc", k=choices.randint(0, 3))
    return [
        (letter, choices.randrange(2 if letter == "n" else 0, 6), choices.randrange(2))
        for letter in letters
    ]


@pytest.mark.parametrize("seed", range(20))
def test_verdicts_agree(seed, tmp_path):
    choices = random.Random(seed)
    episodes = [episode(choices) for _ in range(EPISODES)]
    words = ["".join(f"{letter}{stream}{event}" for letter, stream, event in e) for e in episodes]
    timers = check([STANDIN / "orders", *words], tmp_path)["timers"]
    timers.sort(key=lambda timer: len(timer["stop"]["stack"]))
    verdicts = [timer["verdict"] == "timer-misses-work" for timer in timers]
    expected = [misses_work(steps) for steps in episodes]
    assert dict(zip(words, verdicts, strict=True)) == dict(zip(words, expected, strict=True))
    assert set(expected) == {True, False}
