import json
import shutil


def test_a_newer_or_incomplete_checkpoint_is_refused_by_name(cli, checkpoint, tmp_path):
    copy = shutil.copytree(checkpoint, tmp_path / "copy")
    (copy / "tokenizer.json").rename(tmp_path / "tokenizer.json")
    cli("parse", "--text", "a", "--model", copy).refused("tokenizer files are missing")
    (tmp_path / "tokenizer.json").rename(copy / "tokenizer.json")
    heads = copy / "discourse_heads.safetensors"
    heads.write_bytes(heads.read_bytes()[:100])
    cli("parse", "--text", "a", "--model", copy).refused(heads.name, "cannot be read")
    heads.unlink()
    cli("parse", "--text", "a", "--model", copy).refused(copy, heads.name, "missing")
    config = json.loads((copy / "config.json").read_text())
    config["discourse"]["format_version"] = 99
    (copy / "config.json").write_text(json.dumps(config))
    cli("export", tmp_path / "out", "--model", copy).refused(copy, "format version 99")
    assert not (tmp_path / "out").exists()
