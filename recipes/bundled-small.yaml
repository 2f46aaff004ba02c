# `bundled-small` learns from gold, the bank and the teacher's parses. Run bundled-small-1.yaml first.
#
#   scripts/run accelerate launch recipes/multitask.py recipes/bundled-small.yaml
teacher: bundled
encoder: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
init_from: runs/bundled-small-1
packed: true
frozen_layers: 0
piece_dropout: 0.03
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
  - {name: gdtb, weight: 1.25}
  - {name: chinese-ted, weight: 2.2}
  - {name: pcc, weight: 1}
  - {name: luna, weight: 1}
  - {name: ted-mdb-tr, weight: 1.5}
  - {name: ted-mdb-en, weight: 1.5}
  - {name: ted-mdb-de, weight: 1}
  - {name: ted-mdb-pl, weight: 1}
  - {name: ted-mdb-pt, weight: 1}
  - {name: ted-mdb-ru, weight: 1}
  - {name: bank-tr, weight: 0.7}
  - {name: bank-zh, weight: 0.9}
  - {name: bank-en, weight: 0.5}
  - {name: bank-ar, weight: 0.36}
  - {name: bank-bn, weight: 0.45}
  - {name: bank-cs, weight: 0.45}
  - {name: bank-de, weight: 0.36}
  - {name: bank-el, weight: 0.45}
  - {name: bank-es, weight: 0.36}
  - {name: bank-fa, weight: 0.45}
  - {name: bank-fi, weight: 0.45}
  - {name: bank-fr, weight: 0.36}
  - {name: bank-he, weight: 0.45}
  - {name: bank-hi, weight: 0.45}
  - {name: bank-hu, weight: 0.45}
  - {name: bank-id, weight: 0.45}
  - {name: bank-it, weight: 0.45}
  - {name: bank-ja, weight: 0.63}
  - {name: bank-ko, weight: 0.63}
  - {name: bank-nl, weight: 0.45}
  - {name: bank-pl, weight: 0.45}
  - {name: bank-pt, weight: 0.36}
  - {name: bank-ru, weight: 0.36}
  - {name: bank-sv, weight: 0.45}
  - {name: bank-th, weight: 0.63}
  - {name: bank-uk, weight: 0.45}
  - {name: bank-vi, weight: 0.45}
  - {name: bank-texts, weight: 0.5}

heads:
  connective: 1.5
  site: 1.2
  argument: 1.2
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.0

output_dir: runs/bundled-small
max_steps: 5000
eval_strategy: "no"
save_strategy: steps
save_steps: 250
per_device_train_batch_size: 32
dataloader_num_workers: 2
learning_rate: 2.5e-4
head_learning_rate: 5.0e-4
lr_scheduler_type: linear
warmup_steps: 150
weight_decay: 0.05
adam_beta2: 0.98
seed: 1
