# Synthetic Turkish from NTREX, on a small encoder. Paths of texts are under the data folder.
recipe: base/student.yaml
runs: runs/synthetic/tr
results: results/studies/synthetic-turkish.json
figures: [connectives, relations]
set: {corpora: [ted-mdb-tr]}
parallel:
  source: ntrex/NTREX-128/newstest2019-src.eng.txt
  target: ntrex/NTREX-128/newstest2019-ref.tur.txt
  document_ids: ntrex/DOCUMENT_IDS.tsv
  source_recipe: base/english.yaml
  source_model: runs/synthetic/english
  folds: true
rows:
  - name: gold
    seeds: [1, 2, 3]
    dev_seeds: [1]
  - name: agreement
    synthetic: {method: agreement}
    gold: false
    dev_seeds: []
  - name: projection
    synthetic: {method: projection}
    gold: false
    dev_seeds: []
  - name: union
    synthetic: {method: union}
    gold: false
    dev_seeds: []
  - name: transfer
    synthetic: {method: transfer}
    gold: false
  - name: gold + agreement
    synthetic: {method: agreement}
  - name: gold + agreement at 0.80
    synthetic: {method: agreement, threshold: 0.80}
    seeds: []
    dev_seeds: [1]
  - name: gold + agreement at 0.75
    synthetic: {method: agreement, threshold: 0.75}
    seeds: []
    dev_seeds: [1]
  - name: gold + projection
    synthetic: {method: projection}
    dev_seeds: []
  - name: gold + union
    synthetic: {method: union}
    dev_seeds: []
  - name: gold + union at 0.75, filtered
    synthetic: {method: union, threshold: 0.75, no_punctuation: true, drop_lost: true}
  - name: gold + transfer
    synthetic: {method: transfer}
  - name: gold + transfer with the lexicon
    synthetic: {method: transfer, lexicon: connective-lex/Web app/xml/TCL.xml}
  - name: transfer, then gold
    synthetic: {method: transfer}
    gold: last
    seeds: [1, 2, 3]
    dev_seeds: [1]
