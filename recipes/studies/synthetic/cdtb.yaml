# The open grids' comparisons for owners of PDTB and CDTB. NOT RUN on them.
# The study had 40,716 Chinese pairs with given alignments. To use such text in place of NTREX,
# change `source` and `target`, drop `document_ids`, and add `alignments` if you have them.
recipe: base/licensed-tagger.yaml
runs: runs/synthetic-licensed/cdtb
results: results/licensed/synthetic-cdtb.json
figures: [connectives, relations]
seeds: [1, 2, 3, 4, 5]
dev_seeds: [1]
set: {corpora: [cdtb], encoder: google-bert/bert-base-chinese}
parallel:
  source: ntrex/NTREX-128/newstest2019-src.eng.txt
  target: ntrex/NTREX-128/newstest2019-ref.zho-CN.txt
  document_ids: ntrex/DOCUMENT_IDS.tsv
  source_recipe: base/licensed-tagger.yaml
  source_model: runs/synthetic-licensed/english
rows:
  - name: gold
  - name: agreement
    synthetic: {method: agreement}
    gold: false
  - name: agreement at 0.75
    synthetic: {method: agreement, threshold: 0.75}
    gold: false
  - name: agreement at 0.90
    synthetic: {method: agreement, threshold: 0.90}
    gold: false
  - name: projection
    synthetic: {method: projection}
    gold: false
  - name: union
    synthetic: {method: union}
    gold: false
  - name: transfer
    synthetic: {method: transfer}
    gold: false
  - name: gold + agreement
    synthetic: {method: agreement}
  - name: gold + projection
    synthetic: {method: projection}
  - name: gold + union
    synthetic: {method: union}
  - name: gold + union at 0.75, filtered
    synthetic: {method: union, threshold: 0.75, no_punctuation: true, drop_lost: true}
  - name: gold + transfer
    synthetic: {method: transfer}
  - name: transfer, then gold
    synthetic: {method: transfer}
    gold: last
