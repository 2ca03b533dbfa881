import os

import pytest
import torch
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from hearout.models import bundle

# The project may not hold the public corpora, so the tests on them run only where CORPORA names their folder.
collect_ignore = [] if os.environ.get("CORPORA") else ["papers/test_corpora.py"]


@pytest.fixture(autouse=True)
def torch_settings():
    torch.set_num_threads(1)  # threads that wait for each other crawl while other tests hold the cores
    yield
    torch.set_flush_denormal(False)  # `reproduce` turns it on, and Hypothesis refuses to run with it


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """An encoder with random weights, so that nothing is downloaded."""
    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    config = BertConfig(hidden_size=64, num_hidden_layers=3, num_attention_heads=2, intermediate_size=64)
    BertModel(config).save_pretrained(folder)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(bundle.DEFAULT / bundle.TOKENIZER), pad_token="[PAD]", mask_token="[MASK]"
    )
    tokenizer.save_pretrained(folder)
    return folder
