# The short first stage of `bundled-small`: cut MiniLM down, quantise its vocabulary, and give it
# the heads of `bundled`. For a teacher of your own, add --teacher runs/mine to every stage.
#
#   scripts/run accelerate launch recipes/multitask.py recipes/bundled-small-1.yaml
teacher: bundled
# This MiniLM keeps far more of what XLM-R knows about single words than the sentence-embedding one.
encoder: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
encoder_revision: 1427fd652930e4ba29e8149678df786c240d8825
encoder_layers: 8
packed: true
frozen_layers: 2

corpora:
  - {name: gdtb, weight: 0.5, dev: false}
  - {name: bank-tr, dev: false}
  - {name: bank-zh, dev: false}

output_dir: runs/bundled-small-1
max_steps: 10
eval_strategy: "no"
save_strategy: "no"
per_device_train_batch_size: 4
learning_rate: 5.0e-5
head_learning_rate: 1.0e-4
seed: 1
