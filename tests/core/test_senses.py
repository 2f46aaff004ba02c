from hf_discourse.core.senses import CDTB_SENSES, LEVEL1, LEVEL2, to_pdtb


def test_every_cdtb_sense_is_a_pdtb_sense():
    assert {to_pdtb(label.lower()) for label in CDTB_SENSES} <= {*LEVEL1, *LEVEL2}
    assert to_pdtb("Causation") == "Contingency.Cause"
