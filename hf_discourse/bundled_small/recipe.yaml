encoder: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
encoder_revision: 1427fd652930e4ba29e8149678df786c240d8825
encoder_layers: 10
teacher: bundled
corpora:
- name: gdtb
  weight: 1.0
  dev: true
- name: chinese-ted
  weight: 1.8
  dev: true
- name: ted-mdb-tr
  weight: 2.0
  dev: true
- name: ted-mdb-en
  weight: 1.0
  dev: true
- name: bank-tr
  weight: 1.0
  dev: true
- name: bank-zh
  weight: 1.3
  dev: true
- name: bank-en
  weight: 0.5
  dev: true
- name: bank-ar
  weight: 0.4
  dev: true
- name: bank-de
  weight: 0.4
  dev: true
- name: bank-es
  weight: 0.4
  dev: true
- name: bank-fr
  weight: 0.4
  dev: true
- name: bank-ja
  weight: 0.4
  dev: true
- name: bank-ko
  weight: 0.4
  dev: true
- name: bank-pt
  weight: 0.4
  dev: true
- name: bank-ru
  weight: 0.4
  dev: true
- name: bank-texts
  weight: 0.5
  dev: true
  fraction: 0.4
heads:
  connective: 1.5
  site: 0.7
  argument: 0.6
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.0
variation: 0.1
lora:
  rank: 64
  alpha: 96.0
frozen_layers: 2
window: 256
head_width: 256
head_learning_rate: 0.0003
encoder_dropout: false
piece_dropout: 0.0
decoding:
  site_threshold: 0.4
  type_balance: 0.5
  sense_balance: 0.3
  whole_words: false
score_test: false
output_dir: runs/bundled-small
max_steps: 1200
eval_strategy: 'no'
save_strategy: steps
save_steps: 300.0
per_device_train_batch_size: 2
learning_rate: 0.001
lr_scheduler_type: linear
warmup_steps: 50.0
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
