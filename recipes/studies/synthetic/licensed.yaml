# The open grid's comparisons for owners of PDTB, TDB and CDTB. NOT RUN on them.
# The study had 207,677 Turkish pairs, and 40,716 Chinese ones with given alignments. To use such
# text in place of NTREX, change `source` and `target`, drop `document_ids` and add `alignments`.
#
#   scripts/run python scripts/synthetic_study.py recipes/studies/synthetic/licensed.yaml --split dev
runs: runs/synthetic-licensed
results: results/synthetic-licensed
source_recipe: licensed-tagger.yaml

synthetic:
  agreement: {method: agreement}
  agreement-0.75: {method: agreement, threshold: 0.75}
  agreement-0.90: {method: agreement, threshold: 0.90}
  projection: {method: projection}
  union: {method: union}
  union-0.75-filtered: {method: union, threshold: 0.75, no_punctuation: true, drop_lost: true}
  transfer: {method: transfer}

languages:
  tr:
    gold: tdb
    source: ntrex/NTREX-128/newstest2019-src.eng.txt
    target: ntrex/NTREX-128/newstest2019-ref.tur.txt
    document_ids: ntrex/DOCUMENT_IDS.tsv
    recipe: licensed-tagger.yaml
    options: [--encoder, dbmdz/bert-base-turkish-cased]
    rows: &rows
      - {seeds: &seeds {dev: [1], test: [1, 2, 3, 4, 5]}}
      - {synthetic: agreement, gold: false, seeds: *seeds}
      - {synthetic: agreement-0.75, gold: false, seeds: *seeds}
      - {synthetic: agreement-0.90, gold: false, seeds: *seeds}
      - {synthetic: projection, gold: false, seeds: *seeds}
      - {synthetic: union, gold: false, seeds: *seeds}
      - {synthetic: transfer, gold: false, seeds: *seeds}
      - {synthetic: agreement, seeds: *seeds}
      - {synthetic: projection, seeds: *seeds}
      - {synthetic: union, seeds: *seeds}
      - {synthetic: union-0.75-filtered, seeds: *seeds}
      - {synthetic: transfer, seeds: *seeds}
      - {synthetic: transfer, gold: last, seeds: *seeds}
  zh:
    gold: cdtb
    source: ntrex/NTREX-128/newstest2019-src.eng.txt
    target: ntrex/NTREX-128/newstest2019-ref.zho-CN.txt
    document_ids: ntrex/DOCUMENT_IDS.tsv
    recipe: licensed-tagger.yaml
    options: [--encoder, google-bert/bert-base-chinese]
    rows: *rows
