encoder: FacebookAI/xlm-roberta-base
init_from: runs/bundled-2
corpora:
- name: gdtb
  weight: 1.2
  dev: true
- name: chinese-ted
  weight: 1.4
  dev: true
- name: ted-mdb-tr
  weight: 2.0
  dev: true
- name: ted-mdb-en
  weight: 2.0
  dev: true
- name: ted-mdb-de
  weight: 1.0
  dev: true
- name: ted-mdb-pl
  weight: 1.0
  dev: true
- name: ted-mdb-pt
  weight: 1.0
  dev: true
- name: ted-mdb-ru
  weight: 1.0
  dev: true
- name: bank-tr
  weight: 0.65
  dev: true
- name: bank-zh
  weight: 0.85
  dev: true
- name: bank-en
  weight: 0.5
  dev: true
- name: bank-ar
  weight: 0.3
  dev: true
- name: bank-de
  weight: 0.3
  dev: true
- name: bank-es
  weight: 0.3
  dev: true
- name: bank-fr
  weight: 0.3
  dev: true
- name: bank-ja
  weight: 0.3
  dev: true
- name: bank-ko
  weight: 0.3
  dev: true
- name: bank-pt
  weight: 0.3
  dev: true
- name: bank-ru
  weight: 0.3
  dev: true
heads:
  connective: 1.5
  site: 1.0
  argument: 0.8
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.8
conventions:
- bank
- gdtb
- ted-mdb
- chinese-ted
variation: 0.1
lora:
  rank: 32
  alpha: 64.0
frozen_layers: 4
window: 256
head_width: 256
head_learning_rate: 0.0005
encoder_dropout: false
piece_dropout: 0.03
decoding:
  site_threshold: 0.4
  type_balance: 0.35
  sense_balance: 0.3
  whole_words: true
  explicit_balance: 0.1
  altlex_bias: 0.5
score_test: false
output_dir: runs/bundled
max_steps: 1800
eval_strategy: 'no'
save_strategy: steps
save_steps: 200.0
per_device_train_batch_size: 2
learning_rate: 0.00035
lr_scheduler_type: linear
warmup_steps: 20.0
weight_decay: 0.01
adam_beta2: 0.98
seed: 3
