from pathlib import Path


def test_a_page_is_named_after_its_source_and_replaces_nothing(cli, saved, record, monkeypatch):
    path = saved(*(record(f"text-{n}", "A [so] b.", meta={"odd": n % 2}) for n in range(9)))
    monkeypatch.chdir(path.parent)
    assert cli("view", path, "--where", "odd=1", "--sample", 3).code == 0
    page = Path("parsed.html").read_text()
    assert page.count("<h2>") == page.count("odd: 1") == 3
    cli("view", path).refused("parsed.html exists")
    cli("view", "sample", "-o", "a.csv").refused(".html")
