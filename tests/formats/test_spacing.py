import pytest

from hf_discourse.core.spans import apply_edits
from hf_discourse.formats.spacing import natural_edits


@pytest.mark.parametrize(
    ("tokenised", "natural"),
    [
        ("我 在 这里 ， 你 呢 ？", "我在这里，你呢？"),
        ("School , and ( then ) we did n't .", "School, and (then) we didn't."),
        ("Falo de_ a casa , em_ o fim .", "Falo da casa, no fim."),
        ("Already fine, thanks.", "Already fine, thanks."),
    ],
)
def test_natural_spacing(tokenised, natural):
    assert apply_edits(tokenised, natural_edits(tokenised))[0] == natural
