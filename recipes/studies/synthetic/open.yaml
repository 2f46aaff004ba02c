# Synthetic corpora from NTREX, on a small encoder. Paths of texts are under the data folder.
#
#   scripts/run python scripts/synthetic_study.py recipes/studies/synthetic/open.yaml --split dev
runs: runs/synthetic
results: results/synthetic
source_recipe: english.yaml

synthetic:
  agreement: {method: agreement}
  agreement-0.80: {method: agreement, threshold: 0.80}
  agreement-0.75: {method: agreement, threshold: 0.75}
  projection: {method: projection}
  union: {method: union}
  union-0.75-filtered: {method: union, threshold: 0.75, no_punctuation: true, drop_lost: true}
  transfer: {method: transfer}
  transfer-lexicon: {method: transfer, lexicon: connective-lex/Web app/xml/TCL.xml}

languages:
  tr:
    gold: ted-mdb-tr
    folds: true
    source: ntrex/NTREX-128/newstest2019-src.eng.txt
    target: ntrex/NTREX-128/newstest2019-ref.tur.txt
    document_ids: ntrex/DOCUMENT_IDS.tsv
    recipe: student.yaml
    rows:
      - {seeds: {dev: [1], test: [1, 2, 3]}}
      - {synthetic: transfer, seeds: {dev: [1], test: [1, 2, 3]}}
      - {synthetic: transfer-lexicon, seeds: {dev: [1], test: [1]}}
