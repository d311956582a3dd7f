import json
import os
import subprocess

import numpy as np
import onnxruntime
import pytest
from tokenizers import Tokenizer

from discovery import Catalog, DiscoveryError
from indexer.embeddings import sentence, unit_rows
from tests.support.services import SMALL_ESTATE, sources, write
from tests.support.serving import DISCOVERY


@pytest.fixture(scope="module")
def files():
    return sentence.gather("", list)


@pytest.fixture
def model_folder(tmp_path, files):
    """The real network, set up as a model that pools by first token and uses prefixes."""
    folder = write(
        tmp_path / "model",
        {
            "1_Pooling/config.json": json.dumps({"pooling_mode_cls_token": True}),
            "config_sentence_transformers.json": json.dumps(
                {"prompts": {"query": "query: ", "passage": "passage: "}}
            ),
        },
    )
    for name in ("model.onnx", "tokenizer.json"):
        (folder / name).write_bytes(files[name])
    return folder


def token_states(files, text):
    tokenizer = Tokenizer.from_str(files["tokenizer.json"].decode())
    tokenizer.padding = None
    ids = np.array([tokenizer.compile().encode(text).ids])
    feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    return onnxruntime.InferenceSession(files["model.onnx"]).run(None, feed)[0][0]


def test_the_default_is_the_mean_of_the_token_states_whatever_the_batch(files):
    encoder = sentence.load(files)
    together = encoder.encode(["a much longer text " * 200, "send a fax"])
    assert np.array_equal(together[1], encoder.encode(["send a fax"])[0])
    expected = unit_rows(token_states(files, "send a fax").mean(axis=0))
    assert together[1] == pytest.approx(expected, abs=1e-5)


def test_a_model_brings_its_own_pooling_and_prefixes(files, model_folder):
    encoder = sentence.load(sentence.gather(str(model_folder), list))
    for prefix, as_query in (("query: ", True), ("passage: ", False)):
        expected = unit_rows(token_states(files, f"{prefix}fax")[0])
        assert encoder.encode(["fax"], as_query=as_query)[0] == pytest.approx(expected, abs=1e-5)


def test_the_index_records_its_model_and_embeds_again_when_it_changes(tmp_path, model_folder):
    catalog = Catalog(tmp_path / "index")
    first = catalog.index(write(tmp_path / "estate", SMALL_ESTATE), model=model_folder)
    assert catalog.status().embedding.model == str(model_folder)
    assert not catalog.index(model=model_folder).changed
    (model_folder / "1_Pooling/config.json").unlink()
    assert catalog.index(model=model_folder).embedded == first.embedded
    assert sources(catalog.search("exchange money"))[0] == "rates.wsdl"


def test_a_broken_model_is_refused(model_folder):
    (model_folder / "model.onnx").write_text("not a network")
    with pytest.raises(DiscoveryError, match="not a usable sentence model"):
        sentence.gather(str(model_folder), list)


def test_offline_it_uses_the_downloaded_model_or_names_the_ways_out(tmp_path, files):
    def index(name, *options, **variables):
        command = [DISCOVERY, "index", tmp_path / "estate", "--index", tmp_path / name, *options]
        environment = os.environ | {"HF_HUB_OFFLINE": "1"} | variables
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    write(tmp_path / "estate", SMALL_ESTATE)
    assert index("cached").returncode == 0
    refused = index("bare", HF_HUB_CACHE=str(tmp_path / "empty"))
    assert refused.returncode == 1
    assert "--model DIR" in refused.stderr
    assert "--embedding tfidf" in refused.stderr
    assert (
        index("bare", "--embedding", "tfidf", HF_HUB_CACHE=str(tmp_path / "empty")).returncode == 0
    )
