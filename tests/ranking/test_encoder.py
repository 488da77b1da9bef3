import numpy as np

from ranking.arrays import unit_rows
from ranking.encoder.base import MANNER, MEANING
from ranking.encoder.gpu import FullEncoder


def test_a_vector_does_not_depend_on_its_neighbours(encoder, sample):
    texts = [comment.text for comment in sample[0].comments]
    assert np.array_equal(encoder.encode(texts)[3], encoder.encode(texts[3:4])[0])


def test_it_stays_close_to_the_full_precision_model_that_a_gpu_runs(encoder, sample):
    texts = [comment.text for comment in sample[0].comments]
    served, full = encoder.encode(texts), FullEncoder().encode(texts)
    for half in (MEANING, MANNER):
        assert (unit_rows(served[:, half]) * unit_rows(full[:, half])).sum(axis=1).mean() > 0.985
        lengths = [np.linalg.norm(vectors[:, half], axis=1) for vectors in (served, full)]
        assert np.allclose(*lengths, rtol=0.05)
