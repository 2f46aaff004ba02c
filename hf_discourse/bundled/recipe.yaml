encoder: FacebookAI/xlm-roberta-base
init_from: runs/bundled-synthetic
corpora:
- name: gdtb
  weight: 1.0
  dev: true
- name: chinese-ted
  weight: 1.5
  dev: true
- name: ted-mdb-tr
  weight: 3.0
  dev: true
- name: ted-mdb-en
  weight: 1.0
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
- name: sample
  weight: 1.0
  dev: false
heads:
  connective: 1.5
  site: 0.7
  argument: 0.5
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.2
lora:
  rank: 32
  alpha: 64.0
frozen_layers: 4
window: 256
head_width: 256
head_learning_rate: 0.00015
encoder_dropout: false
piece_dropout: 0.04
refit_penalty: 0.1
decoding:
  site_threshold: 0.3
  type_balance: 0.5
  sense_balance: 0.8
  whole_words: true
score_test: false
output_dir: runs/bundled
max_steps: 900
eval_strategy: 'no'
save_strategy: steps
save_steps: 150.0
per_device_train_batch_size: 2
learning_rate: 8.0e-05
warmup_steps: 20.0
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
