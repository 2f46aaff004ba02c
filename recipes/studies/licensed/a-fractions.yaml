# Study A: the CRF on a random part of each corpus's sentences. a-heads.yaml has the baselines.
# NOT RUN on these corpora: it has been tested only for a few steps, on stand-in text.
recipe: base/tagger.yaml
runs: runs/licensed-studies/a-fractions
results: results/licensed/a-fractions.json
figures: [signals]
seeds: [1, 2, 3, 4, 5]
rows:
  - name: PDTB 100%
    set: {corpora: [{name: pdtb, fraction: 1}], encoder: google-bert/bert-base-cased}
    published: {pdtb: {signals: 92.49}}
  - name: PDTB 75%
    set: {corpora: [{name: pdtb, fraction: 0.75}], encoder: google-bert/bert-base-cased}
    published: {pdtb: {signals: 92.35}}
  - name: PDTB 50%
    set: {corpora: [{name: pdtb, fraction: 0.5}], encoder: google-bert/bert-base-cased}
    published: {pdtb: {signals: 91.69}}
  - name: PDTB 25%
    set: {corpora: [{name: pdtb, fraction: 0.25}], encoder: google-bert/bert-base-cased}
    published: {pdtb: {signals: 91.41}}
  - name: PDTB 10%
    set: {corpora: [{name: pdtb, fraction: 0.1}], encoder: google-bert/bert-base-cased}
    published: {pdtb: {signals: 90.67}}
  - name: PDTB 5%
    set: {corpora: [{name: pdtb, fraction: 0.05}], encoder: google-bert/bert-base-cased}
    published: {pdtb: {signals: 89.06}}
  - name: TDB 100%
    set: {corpora: [{name: tdb, fraction: 1}], encoder: dbmdz/bert-base-turkish-cased}
    published: {tdb: {signals: 94.01}}
  - name: TDB 75%
    set: {corpora: [{name: tdb, fraction: 0.75}], encoder: dbmdz/bert-base-turkish-cased}
    published: {tdb: {signals: 93.7}}
  - name: TDB 50%
    set: {corpora: [{name: tdb, fraction: 0.5}], encoder: dbmdz/bert-base-turkish-cased}
    published: {tdb: {signals: 92.54}}
  - name: TDB 25%
    set: {corpora: [{name: tdb, fraction: 0.25}], encoder: dbmdz/bert-base-turkish-cased}
    published: {tdb: {signals: 92.28}}
  - name: TDB 10%
    set: {corpora: [{name: tdb, fraction: 0.1}], encoder: dbmdz/bert-base-turkish-cased}
    published: {tdb: {signals: 89.98}}
  - name: TDB 5%
    set: {corpora: [{name: tdb, fraction: 0.05}], encoder: dbmdz/bert-base-turkish-cased}
    published: {tdb: {signals: 86.04}}
  - name: CDTB 100%
    set: {corpora: [{name: cdtb, fraction: 1}], encoder: google-bert/bert-base-chinese}
    published: {cdtb: {signals: 87.47}}
  - name: CDTB 75%
    set: {corpora: [{name: cdtb, fraction: 0.75}], encoder: google-bert/bert-base-chinese}
    published: {cdtb: {signals: 87.55}}
  - name: CDTB 50%
    set: {corpora: [{name: cdtb, fraction: 0.5}], encoder: google-bert/bert-base-chinese}
    published: {cdtb: {signals: 84.89}}
  - name: CDTB 25%
    set: {corpora: [{name: cdtb, fraction: 0.25}], encoder: google-bert/bert-base-chinese}
    published: {cdtb: {signals: 81.2}}
  - name: CDTB 10%
    set: {corpora: [{name: cdtb, fraction: 0.1}], encoder: google-bert/bert-base-chinese}
    published: {cdtb: {signals: 77.1}}
  - name: CDTB 5%
    set: {corpora: [{name: cdtb, fraction: 0.05}], encoder: google-bert/bert-base-chinese}
    published: {cdtb: {signals: 72.89}}
