from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def unit_rows(vectors: Array) -> Array:
    """A row of zeros stays as it is."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def log_sigmoid(values: Array) -> Array:
    return -np.logaddexp(0, -values)


def sigmoid(values: Array) -> Array:
    return np.exp(log_sigmoid(values))
