encoder: FacebookAI/xlm-roberta-base
encoder_revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
corpora:
- name: gdtb-open
  weight: 1.2
  dev: true
- name: bank-tr
  weight: 0.8
  dev: true
- name: bank-zh
  weight: 0.9
  dev: true
- name: bank-en
  weight: 1.0
  dev: true
- name: bank-ar
  weight: 0.8
  dev: true
- name: bank-bn
  weight: 1.0
  dev: true
- name: bank-cs
  weight: 1.0
  dev: true
- name: bank-de
  weight: 0.8
  dev: true
- name: bank-el
  weight: 1.0
  dev: true
- name: bank-es
  weight: 0.8
  dev: true
- name: bank-fa
  weight: 1.0
  dev: true
- name: bank-fi
  weight: 1.0
  dev: true
- name: bank-fr
  weight: 0.8
  dev: true
- name: bank-he
  weight: 1.0
  dev: true
- name: bank-hi
  weight: 1.0
  dev: true
- name: bank-hu
  weight: 1.0
  dev: true
- name: bank-id
  weight: 1.0
  dev: true
- name: bank-it
  weight: 1.0
  dev: true
- name: bank-ja
  weight: 1.4
  dev: true
- name: bank-ko
  weight: 1.4
  dev: true
- name: bank-nl
  weight: 1.0
  dev: true
- name: bank-pl
  weight: 1.0
  dev: true
- name: bank-pt
  weight: 0.8
  dev: true
- name: bank-ru
  weight: 0.8
  dev: true
- name: bank-sv
  weight: 1.0
  dev: true
- name: bank-th
  weight: 1.4
  dev: true
- name: bank-uk
  weight: 1.0
  dev: true
- name: bank-vi
  weight: 1.0
  dev: true
balance: false
unit: window
heads:
  connective: 1.5
  site: 1.0
  argument: 0.8
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.6
tagger: crf
altlex: true
conventions:
- bank
- gdtb
variation: 0.1
lora:
  rank: 32
  alpha: 64.0
frozen_layers: 4
reuse_frozen: false
window: 256
head_width: 256
head_learning_rate: 0.0012
encoder_dropout: false
piece_dropout: 0.03
refit_share: 0.5
average_last: 4
decoding:
  site_threshold: 0.4
  type_balance: 0.35
  sense_balance: 0.3
  whole_words: true
  explicit_balance: 0.1
  altlex_bias: 0.5
threads: 1
score_test: false
output_dir: runs/bundled-open
max_steps: 1000
eval_strategy: 'no'
save_strategy: steps
save_steps: 50.0
per_device_train_batch_size: 2
gradient_accumulation_steps: 4
learning_rate: 0.0007
lr_scheduler_type: warmup_stable_decay
lr_scheduler_kwargs:
  num_decay_steps: 500
  decay_type: linear
  min_lr_ratio: 0.1
warmup_steps: 50.0
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
logging_steps: 10.0
