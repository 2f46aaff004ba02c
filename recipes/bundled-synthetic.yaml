# A finished run further, on Turkish NTREX that `augment` labelled by transfer from English.
# A little English and Chinese keeps those from being forgotten. See docs/training.md.
encoder: FacebookAI/xlm-roberta-base
init_from: runs/open
lora: {rank: 32, alpha: 64}
frozen_layers: 4
encoder_dropout: false
piece_dropout: 0.04
window: 256
decoding: {site_threshold: 0.3, type_balance: 0.5, sense_balance: 0.8, whole_words: true}

corpora:
  - {name: runs/ntrex-tr, weight: 1.5}
  - {name: gdtb, weight: 0.15, dev: false}
  - {name: chinese-ted, weight: 0.5, dev: false}

heads:
  connective: 1.5
  site: 0.7
  argument: 0.5
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.2

output_dir: runs/bundled-synthetic
max_steps: 400
eval_strategy: "no"
save_strategy: steps
save_steps: 100
per_device_train_batch_size: 2
learning_rate: 1.5e-4
head_learning_rate: 2.5e-4
warmup_steps: 25
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
