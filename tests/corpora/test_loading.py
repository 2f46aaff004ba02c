def test_missing_corpora_say_what_to_do(cli):
    cli("data", "stats", "gdbt").refused("did you mean gdtb")
    cli("data", "stats", "gdtb").refused("data download gdtb")
    cli("data", "stats", "tdb").refused("own copy")
