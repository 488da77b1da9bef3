from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch

from core.errors import UserError
from ranking.clm import run, training
from ranking.clm.examples import Example, Text
from ranking.clm.network import BiEncoder
from ranking.clm.recipe import Recipe
from ranking.clm.serving import trained_card, trained_towers
from ranking.rankers.registry import RANKERS
from ranking.reading import read_together
from ranking.splits import SHORT_KEY, is_held_out


@pytest.fixture
def recipe(tiny_checkpoints):
    base = str(tiny_checkpoints / "BertModel")
    return Recipe(base=base, width=16, max_tokens=48, encoder_rate=2e-3, held_out=0.3)


@pytest.fixture
def sources(toolkit, picked_sample):
    return {"sample": read_together(picked_sample, toolkit)}


def test_the_loss_takes_no_negative_from_the_anchors_own_article(recipe):
    network = BiEncoder(recipe.base, 16, 48)
    batch = [
        Example(Text("a", "sea"), Text("a", "wall"), Text("a", "bus")),
        Example(Text("a", "tide"), Text("a", "flood")),
        Example(Text("b", "school"), Text("b", "phone")),
    ]
    candidates = {
        "sea": ["wall", "phone", "bus"],
        "tide": ["flood", "phone"],
        "school": ["phone", "wall", "flood", "bus"],
    }
    by_equation = [
        -torch.log_softmax(network.comment(texts) @ network.article([anchor])[0], dim=0)[0].item()
        for anchor, texts in candidates.items()
    ]
    assert network.loss(batch).item() == pytest.approx(np.mean(by_equation), abs=1e-5)


def test_training_learns_and_the_ranker_serves_what_it_learned(
    toolkit, sources, recipe, monkeypatch
):
    networks = []

    def train_and_keep(network, *rest):
        networks.extend([deepcopy(network), network])
        training.train(network, *rest)

    monkeypatch.setattr(run, "train", train_and_keep)
    seen = [r for r in sources["sample"] if not is_held_out(r.key, recipe.held_out)]
    untrained, base_vectors = RANKERS["clm"](seen[0]).values, toolkit.embed(seen[0].texts)

    outcome = run.train_clm(
        sources,
        replace(recipe, epochs=25, strategies=("picks",), encoder_rate=5e-3, max_tokens=256),
        toolkit.trained,
    )

    assert len(outcome.after) == len(sources["sample"]) - len(seen) > 1
    assert trained_card(toolkit.trained).trained_on == sorted(r.key[:SHORT_KEY] for r in seen)
    start, trained = networks
    before, after = (run.own_pick_measures(n, seen)[:, 0].mean() for n in (start, trained))
    assert after > before + 0.1
    with torch.no_grad():
        passages = trained.article([passage.text for passage in seen[0].passages])
        expected = (trained.comment(seen[0].texts) @ passages.T).max(dim=1).values.numpy()
    served = RANKERS["clm"](seen[0]).values
    assert served == pytest.approx(expected, abs=0.1 * float(np.ptp(expected)))
    assert served != pytest.approx(untrained, abs=0.1)
    assert np.array_equal(toolkit.embed(seen[0].texts), base_vectors)


def test_a_resumed_run_ends_where_an_unbroken_one_does(
    sources, recipe, tmp_path, monkeypatch, capsys
):
    run.train_clm(sources, recipe, tmp_path / "unbroken")

    save = training._save

    def save_then_stop(checkpoint, name, step, *state):
        save(checkpoint, name, step, *state)
        if step == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(training, "CHECKPOINT_SECONDS", 0)
        patch.setattr(training, "_save", save_then_stop)
        with pytest.raises(KeyboardInterrupt):
            run.train_clm(sources, recipe, tmp_path / "resumed")
    run.train_clm(sources, recipe, tmp_path / "resumed")

    assert "Resuming after step 3" in capsys.readouterr().err
    one, other = (
        trained_towers(tmp_path / n).comment.encode(["sea"]) for n in ("unbroken", "resumed")
    )
    assert one.shape == (1, 16)
    assert np.array_equal(one, other)


def test_an_empty_training_set_is_an_error(sources, recipe, tmp_path):
    with pytest.raises(UserError, match="empty: --thesis-filter"):
        run.train_clm(sources, replace(recipe, thesis_filter=True), tmp_path)
