# Study B's passages, from GDTB alone to all six Turkish talks. The published figures are for a
# Turkish BERT trained on TDB 1.2.
recipe: base/passages.yaml
runs: runs/studies/passages
results: results/studies/passages.json
figures: [type, explicit_sense, implicit_sense, type_accuracy, explicit_sense_accuracy, implicit_sense_accuracy]
rows:
  - name: Majority baseline
    baseline: true
    test: &tested [{name: ted-mdb-tr, splits: [train, test]}, gdtb]
  - name: XLM-R, two epochs
    set: {encoder: FacebookAI/xlm-roberta-base, frozen_layers: 6}
    test: *tested
    published:
      ted-mdb-tr, train + test:
        {type: 33, explicit_sense: 73, implicit_sense: 35, type_accuracy: 59.85, explicit_sense_accuracy: 73.18, implicit_sense_accuracy: 49.75}
