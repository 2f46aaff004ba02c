# Study B: the types of TDB 1.2 from mBERT, without and with Turkish data.
# NOT RUN on these corpora: it has been tested only for a few steps, on stand-in text.
recipe: base/passages.yaml
runs: runs/licensed-studies/b-transfer
results: results/licensed/b-transfer.json
figures: [type, type_accuracy]
set: {encoder: google-bert/bert-base-multilingual-cased, heads: {type: 1}}
rows:
  - name: Majority baseline
    baseline: true
    test: &tested [{name: tdb, random_split: true}]
  - name: Zero-shot from PDTB
    set: {corpora: [{name: pdtb, random_split: true}], zero_shot: [tr]}
    test: *tested
    published: {tdb: {type: 38, type_accuracy: 72.0}}
  - name: PDTB and TDB
    set: {corpora: [{name: pdtb, random_split: true, dev: false}, {name: tdb, random_split: true}]}
    test: *tested
    published: {tdb: {type: 49, type_accuracy: 73.64}}
