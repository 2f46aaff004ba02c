import sys
from pathlib import Path
from hf_discourse.training.run import *
from hf_discourse.training.recipe import read_recipe
r=read_recipe(Path(sys.argv[1]),sys.argv[2:])
train(r,[load_corpus(u.name) for u in r.corpora],None)
