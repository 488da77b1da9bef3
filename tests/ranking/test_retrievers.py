"""`dpr` and `contriever` give what their own classes give when called directly."""

import pytest
import transformers

from core.errors import UserError
from ranking.rankers.registry import RANKERS
from tests.support.threads import reading_of, thread

TITLE, COMMENTS = "sea wall to rise", ["the wall is much too low for the tide", "bus"]


def output(folder, kind, text):
    inputs = transformers.AutoTokenizer.from_pretrained(folder / kind)(text, return_tensors="pt")
    return getattr(transformers, kind).from_pretrained(folder / kind).eval()(**inputs)


def test_dpr_uses_both_of_its_encoders(toolkit, tiny_checkpoints, tiny_retrievers):
    question = output(tiny_checkpoints, "DPRQuestionEncoder", TITLE).pooler_output[0]
    answers = [output(tiny_checkpoints, "DPRContextEncoder", c).pooler_output[0] for c in COMMENTS]
    scores = RANKERS["dpr"](reading_of(thread(*COMMENTS, title=TITLE), toolkit)).values
    assert scores == pytest.approx([(question @ answer).item() for answer in answers], abs=0.02)


def test_contriever_averages_over_real_tokens_only(toolkit, tiny_checkpoints, tiny_retrievers):
    title, *comments = (
        output(tiny_checkpoints, "BertModel", text).last_hidden_state[0].mean(dim=0)
        for text in [TITLE, *COMMENTS]
    )
    scores = RANKERS["contriever"](reading_of(thread(*COMMENTS, title=TITLE), toolkit)).values
    assert scores == pytest.approx([(title @ comment).item() for comment in comments], abs=0.02)


def test_a_checkpoint_that_cannot_be_loaded_is_named(toolkit, monkeypatch, tmp_path):
    monkeypatch.setenv("IICON_CONTRIEVER", str(tmp_path))
    with pytest.raises(UserError, match=f"{tmp_path} could not be loaded"):
        RANKERS["contriever"](reading_of(thread("One"), toolkit))
