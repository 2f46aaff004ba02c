# Study A: one mBERT on all three corpora. a-heads.yaml has the baselines.
# NOT RUN on these corpora: it has been tested only for a few steps, on stand-in text.
recipe: base/tagger.yaml
runs: runs/licensed-studies/a-multilingual
results: results/licensed/a-multilingual.json
figures: [signals]
seeds: [1, 2, 3, 4, 5]
set: {encoder: google-bert/bert-base-multilingual-cased, corpora: [pdtb, tdb, cdtb]}
rows:
  - name: Linear
    set: {tagger: linear}
    published: {pdtb: {signals: 92.08}, tdb: {signals: 91.12}, cdtb: {signals: 84.71}}
  - name: CRF
    published: {pdtb: {signals: 91.95}, tdb: {signals: 90.41}, cdtb: {signals: 83.33}}
  - name: Linear, balanced
    set: {tagger: linear, corpora: [{name: pdtb, fraction: 0.05}, {name: tdb, fraction: 0.1}, cdtb]}
    published: {pdtb: {signals: 88.18}, tdb: {signals: 86.16}, cdtb: {signals: 85.65}}
