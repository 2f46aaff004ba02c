# Monolingual, joint and zero-shot models for connectives, types and senses. Neither study has this table.
# NOT RUN on these corpora: it has been tested only for a few steps, on stand-in text.
recipe: base/parser.yaml
runs: runs/licensed-studies/transfer
results: results/licensed/transfer.json
figures: [connectives, type, explicit_sense, implicit_sense]
rows:
  - {name: PDTB baseline, baseline: true, set: {corpora: [pdtb]}}
  - {name: TDB baseline, baseline: true, set: {corpora: [tdb]}}
  - {name: CDTB baseline, baseline: true, set: {corpora: [cdtb]}}
  - name: PDTB alone
    set: {corpora: [pdtb], encoder: google-bert/bert-base-cased}
  - name: TDB alone
    set: {corpora: [tdb], encoder: dbmdz/bert-base-turkish-cased}
  - name: CDTB alone
    set: {corpora: [cdtb], encoder: google-bert/bert-base-chinese}
  - name: Joint mBERT
  - name: Joint mBERT, balanced
    set: {balance: true}
  - name: Zero-shot mBERT
    set: {corpora: [pdtb], zero_shot: [tr, zh]}
    test: [pdtb, tdb, cdtb]
