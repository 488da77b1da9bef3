"""Counts distinct commenters over any days without reading them (Flajolet and others, 2007)."""

import math
from collections.abc import Iterable

import numpy as np

from core.hashing import digest

# 4,096 registers give a standard error of 1.6%.
INDEX_BITS = 12
REGISTERS = 2**INDEX_BITS


def with_people(registers: bytes, people: Iterable[str]) -> bytes:
    sketch = bytearray(registers or REGISTERS)
    for person in people:
        rest, index = divmod(int(digest(person)[:16], 16), REGISTERS)
        sketch[index] = max(sketch[index], 64 - INDEX_BITS - rest.bit_length() + 1)
    return bytes(sketch)


def people_in(sketches: Iterable[bytes | memoryview]) -> int:
    stacked = np.frombuffer(b"".join(sketches), np.uint8).reshape(-1, REGISTERS)
    merged = stacked.max(axis=0, initial=0)
    estimate = (
        0.7213 / (1 + 1.079 / REGISTERS) * REGISTERS**2 / np.exp2(-merged.astype(float)).sum()
    )
    if estimate <= 2.5 * REGISTERS and (empty := np.count_nonzero(merged == 0)):
        estimate = REGISTERS * math.log(REGISTERS / empty)
    return round(estimate)
