# The first stage, and the model `bundled-open`: only data whose licences allow commercial use.
# It sees 8,000 windows, which takes one core with bfloat16 an hour and a half.
#
#   scripts/run accelerate launch recipes/multitask.py recipes/bundled-open.yaml
encoder: FacebookAI/xlm-roberta-base
encoder_revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
lora: {rank: 32, alpha: 64}
frozen_layers: 4
encoder_dropout: false
piece_dropout: 0.03
window: 256
conventions: [bank, gdtb]
variation: 0.1
average_last: 4
decoding:
  site_threshold: 0.4
  type_balance: 0.35
  sense_balance: 0.3
  explicit_balance: 0.1
  altlex_bias: 0.5
  whole_words: true

corpora:
  - {name: gdtb-open, weight: 1.2}
  - {name: bank-tr, weight: 0.8}
  - {name: bank-zh, weight: 0.9}
  - {name: bank-en, weight: 1}
  - {name: bank-ar, weight: 0.8}
  - {name: bank-bn, weight: 1}
  - {name: bank-cs, weight: 1}
  - {name: bank-de, weight: 0.8}
  - {name: bank-el, weight: 1}
  - {name: bank-es, weight: 0.8}
  - {name: bank-fa, weight: 1}
  - {name: bank-fi, weight: 1}
  - {name: bank-fr, weight: 0.8}
  - {name: bank-he, weight: 1}
  - {name: bank-hi, weight: 1}
  - {name: bank-hu, weight: 1}
  - {name: bank-id, weight: 1}
  - {name: bank-it, weight: 1}
  - {name: bank-ja, weight: 1.4}
  - {name: bank-ko, weight: 1.4}
  - {name: bank-nl, weight: 1}
  - {name: bank-pl, weight: 1}
  - {name: bank-pt, weight: 0.8}
  - {name: bank-ru, weight: 0.8}
  - {name: bank-sv, weight: 1}
  - {name: bank-th, weight: 1.4}
  - {name: bank-uk, weight: 1}
  - {name: bank-vi, weight: 1}

heads:
  connective: 1.5
  site: 1.0
  argument: 0.8
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.6

output_dir: runs/bundled-open
max_steps: 1000
eval_strategy: "no"
save_strategy: steps
save_steps: 50
per_device_train_batch_size: 2
gradient_accumulation_steps: 4
learning_rate: 7.0e-4
head_learning_rate: 1.2e-3
lr_scheduler_type: warmup_stable_decay
lr_scheduler_kwargs: {num_decay_steps: 500, decay_type: linear, min_lr_ratio: 0.1}
warmup_steps: 50
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
