# Synthetic Chinese from NTREX, on a small encoder. Paths of texts are under the data folder.
recipe: base/student.yaml
runs: runs/synthetic/zh
results: results/studies/synthetic-chinese.json
figures: [connectives, relations]
set: {corpora: [chinese-ted]}
parallel:
  source: ntrex/NTREX-128/newstest2019-src.eng.txt
  target: ntrex/NTREX-128/newstest2019-ref.zho-CN.txt
  document_ids: ntrex/DOCUMENT_IDS.tsv
  source_recipe: base/english.yaml
  source_model: runs/synthetic/english
rows:
  - name: gold
    seeds: [1, 2, 3]
    dev_seeds: [1]
  - name: agreement
    synthetic: {method: agreement}
    gold: false
    dev_seeds: []
  - name: transfer
    synthetic: {method: transfer}
    gold: false
    dev_seeds: []
  - name: gold + agreement
    synthetic: {method: agreement}
  - name: gold + transfer
    synthetic: {method: transfer}
  - name: transfer, then gold
    synthetic: {method: transfer}
    gold: last
    seeds: [1, 2, 3]
    dev_seeds: [1]
