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
      - {seeds: &three {dev: [1], test: [1, 2, 3]}}
      - {synthetic: agreement, gold: false, seeds: &test {test: [1]}}
      - {synthetic: projection, gold: false, seeds: *test}
      - {synthetic: union, gold: false, seeds: *test}
      - {synthetic: transfer, gold: false, seeds: &one {dev: [1], test: [1]}}
      - {synthetic: agreement, seeds: *one}
      - {synthetic: agreement-0.80, seeds: &dev {dev: [1]}}
      - {synthetic: agreement-0.75, seeds: *dev}
      - {synthetic: projection, seeds: *test}
      - {synthetic: union, seeds: *test}
      - {synthetic: union-0.75-filtered, seeds: *one}
      - {synthetic: transfer, seeds: *one}
      - {synthetic: transfer-lexicon, seeds: *one}
      - {synthetic: transfer, gold: last, seeds: *three}
  zh:
    gold: chinese-ted
    source: ntrex/NTREX-128/newstest2019-src.eng.txt
    target: ntrex/NTREX-128/newstest2019-ref.zho-CN.txt
    document_ids: ntrex/DOCUMENT_IDS.tsv
    recipe: student.yaml
    rows:
      - {seeds: *three}
      - {synthetic: agreement, gold: false, seeds: *test}
      - {synthetic: transfer, gold: false, seeds: *test}
      - {synthetic: agreement, seeds: *one}
      - {synthetic: transfer, seeds: *one}
      - {synthetic: transfer, gold: last, seeds: *three}
