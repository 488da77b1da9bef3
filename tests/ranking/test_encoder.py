import numpy as np

from ranking.arrays import unit_rows
from ranking.encoder.base import MEANING
from ranking.encoder.with_torch import TorchEncoder


def test_a_vector_does_not_depend_on_its_neighbours(encoder, sample):
    texts = [comment.text for comment in sample[0].comments]
    assert np.array_equal(encoder.encode(texts)[3], encoder.encode(texts[3:4])[0])


def test_it_stays_close_to_the_full_precision_model(encoder, sample):
    texts = [comment.text for comment in sample[0].comments]
    original = TorchEncoder(
        "sentence-transformers/all-MiniLM-L6-v2", "AutoModel", pools_itself=False
    )
    cosines = (encoder.encode(texts)[:, MEANING] * unit_rows(original.encode(texts))).sum(axis=1)
    assert cosines.mean() > 0.985
