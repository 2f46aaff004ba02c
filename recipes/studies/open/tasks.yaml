# Each task alone against the model with every head, on Chinese TED.
recipe: base/parser.yaml
runs: runs/studies/tasks
results: results/studies/tasks.json
figures: [connectives, arguments_exact, type, explicit_sense, implicit_sense]
set: {encoder: google-bert/bert-base-chinese, corpora: [chinese-ted], num_train_epochs: 2}
rows:
  - name: Baseline
    baseline: true
  - name: Connectives
    set: {heads: {connective: 1}}
  - name: Arguments
    # Arguments are found from connectives and sites, so they cannot do without those heads.
    set: {heads: {connective: 1.5, site: 0.7, argument: 0.5}}
  - name: Type
    set: {heads: {type: 1}}
  - name: Explicit sense
    set: {heads: {explicit_sense: 1}}
  - name: Implicit sense
    set: {heads: {implicit_sense: 1}}
  - name: Multi-task
    set:
      heads: {connective: 1.5, site: 0.7, argument: 0.5, type: 0.7, explicit_sense: 0.8, implicit_sense: 1.2}
