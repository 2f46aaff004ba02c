# The choice of encoder for passages.yaml, whose result files it shares. Run it with --split dev.
recipe: base/passages.yaml
runs: runs/studies/passages
results: results/studies/passages.json
figures: [type, explicit_sense, implicit_sense]
rows:
  - name: Majority baseline
    baseline: true
    test: &tested [{name: ted-mdb-tr, splits: [train, test]}, gdtb]
  - name: MiniLM, three epochs
    set: {num_train_epochs: 3}
    test: *tested
  - name: XLM-R, two epochs
    set: {encoder: FacebookAI/xlm-roberta-base, frozen_layers: 6}
    test: *tested
