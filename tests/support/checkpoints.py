"""Tiny random checkpoints with the architectures of the real ones."""

from collections import Counter

import pytest

from crawling.curation.runs import words_of

TINY = {
    "hidden_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 64,
}


@pytest.fixture(scope="session")
def tiny_checkpoints(tmp_path_factory, sample):
    import torch
    import transformers

    words = Counter(word for thread in sample for word in words_of(thread.model_dump_json()))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    tokenizer = transformers.BertTokenizer(vocab={token: n for n, token in enumerate(tokens)})
    folder = tmp_path_factory.mktemp("checkpoints")
    torch.manual_seed(0)
    for name in ("BertModel", "DPRQuestionEncoder", "DPRContextEncoder"):
        kind = getattr(transformers, name)
        kind(kind.config_class(vocab_size=len(tokens), **TINY)).save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return folder


@pytest.fixture
def tiny_retrievers(tiny_checkpoints, monkeypatch):
    monkeypatch.setenv("IICON_CONTRIEVER", str(tiny_checkpoints / "BertModel"))
    monkeypatch.setenv("IICON_DPR_QUESTION_ENCODER", str(tiny_checkpoints / "DPRQuestionEncoder"))
    monkeypatch.setenv("IICON_DPR_CONTEXT_ENCODER", str(tiny_checkpoints / "DPRContextEncoder"))
