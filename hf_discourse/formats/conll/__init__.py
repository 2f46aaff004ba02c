"""The files of the CoNLL-2015 and 2016 shared tasks on shallow discourse parsing."""
