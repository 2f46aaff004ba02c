import pytest
from huggingface_hub import DatasetCard, ModelCard

from hf_discourse import DiscourseError
from hf_discourse.publishing.destination import Destination
from hf_discourse.runtime import onnx_cache
from hf_discourse.storage.hub_errors import explained

from support import GOLD, own_corpus, train_tiny


def test_names_and_languages_are_put_as_the_hub_wants_them(hub, cli, encoder, tmp_path):
    corpora = [
        {"name": own_corpus(tmp_path / name, [document], [document]), "language": language}
        for name, language, document in [
            ("my corpus", "zh-CN", GOLD[0]),
            ("ödev", "Turkish", GOLD[1]),
        ]
    ]
    folder = train_tiny(encoder, tmp_path / "run", corpora=corpora, unit="sentence", max_steps=1)
    assert cli("push", "lab/m", "--model", folder).code == 0
    files = hub.repositories["model", "lab/m"].files
    data = ModelCard(files["README.md"].decode()).data
    assert {result.dataset_type for result in data.eval_results} == {"my-corpus", "odev"}
    assert (data.language, data.datasets, data.license) == (["zh", "tr"], None, "other")
    assert "my corpus; licence: not declared" in files[data.license_link].decode()
    cli("data", "push", "lab/d", "--corpus", corpora[0]["name"], "--language", "zh-CN", "--private")
    files = hub.repositories["dataset", "lab/d"].files
    assert DatasetCard(files["README.md"].decode()).data.language == ["zh"] and "LICENSE" in files
    hub.repositories["model", "lab/m"].gated = True
    cli("parse", "--text", "a", "--model", "lab/m").refused("gated", "ask for access")


def test_the_validators_words_are_shown(hub, tmp_path):
    (tmp_path / "card").write_text("---\nlanguage: [Klingon]\n---\n")
    (destination := Destination("lab/m")).open()
    with pytest.raises(DiscourseError, match=r'"language" with value "Klingon" is not valid$'):
        destination.commit({"README.md": tmp_path / "card"}, "Add a card")


def test_a_failed_xet_transfer_is_one_line_with_no_address():
    with (
        pytest.raises(DiscourseError, match=r"^m: the transfer failed with error 503 \(") as caught,
        explained("m"),
    ):
        raise RuntimeError("CAS service error: (503 Service Unavailable), domain: ?token=secret")
    assert "secret" not in str(caught.value)


def test_a_cached_encoder_is_known_by_its_name_and_never_hashed(tmp_path):
    shared, blob = tmp_path / "blobs" / "ab" / "abcd", tmp_path / "repo" / "blobs" / "etag"
    weights = tmp_path / "repo" / "snapshot" / "model.safetensors"
    for path in (shared, blob, weights):
        path.parent.mkdir(parents=True)
    blob.symlink_to(shared)
    weights.symlink_to("../blobs/etag")
    keys = set()
    for content in "ab":
        shared.write_text(content)
        keys.add(onnx_cache.files_key(tmp_path, weights.parent))
    assert len(keys) == 1
