# Monolingual, joint and zero-shot models. English is the same quarter of GDTB in every row.
recipe: base/parser.yaml
runs: runs/studies/transfer
results: results/studies/transfer.json
figures: [connectives, type, explicit_sense, implicit_sense]
rows:
  - {name: English baseline, baseline: true, set: {corpora: [{name: gdtb, fraction: 0.25}]}}
  - {name: Turkish baseline, baseline: true, set: {corpora: [ted-mdb-tr]}}
  - {name: Chinese baseline, baseline: true, set: {corpora: [chinese-ted]}}
  - {name: German baseline, baseline: true, set: {corpora: [ted-mdb-de]}}
  - {name: Polish baseline, baseline: true, set: {corpora: [ted-mdb-pl]}}
  - {name: Portuguese baseline, baseline: true, set: {corpora: [ted-mdb-pt]}}
  - {name: Russian baseline, baseline: true, set: {corpora: [ted-mdb-ru]}}
  - name: English BERT
    set: {corpora: [{name: gdtb, fraction: 0.25}], encoder: google-bert/bert-base-cased}
  - name: Turkish mBERT
    # Two talks are too few steps without the weight, which the joint row shares.
    set: {corpora: [{name: ted-mdb-tr, weight: 3}]}
  - name: Chinese BERT
    set: {corpora: [chinese-ted], encoder: google-bert/bert-base-chinese}
  - name: Joint mBERT
    set: {corpora: [{name: gdtb, fraction: 0.25}, {name: ted-mdb-tr, weight: 3}, chinese-ted]}
  - name: Zero-shot mBERT
    set: {corpora: [{name: gdtb, fraction: 0.25}], zero_shot: [tr, zh, de, pl, pt, ru]}
    test: [gdtb, ted-mdb-tr, chinese-ted, ted-mdb-de, ted-mdb-pl, ted-mdb-pt, ted-mdb-ru]
