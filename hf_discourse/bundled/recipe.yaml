encoder: FacebookAI/xlm-roberta-base
init_from: bundled-open
corpora:
- name: gdtb
  weight: 1.0
  dev: true
- name: chinese-ted
  weight: 2.0
  dev: true
- name: pcc
  weight: 1.4
  dev: true
- name: luna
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
  weight: 1.4
  dev: true
- name: ted-mdb-pt
  weight: 1.4
  dev: true
- name: ted-mdb-ru
  weight: 1.0
  dev: true
- name: bank-tr
  weight: 0.5
  dev: true
- name: bank-zh
  weight: 0.55
  dev: true
- name: bank-en
  weight: 0.5
  dev: true
- name: bank-ar
  weight: 0.36
  dev: true
- name: bank-bn
  weight: 0.45
  dev: true
- name: bank-cs
  weight: 0.45
  dev: true
- name: bank-de
  weight: 0.36
  dev: true
- name: bank-el
  weight: 0.45
  dev: true
- name: bank-es
  weight: 0.36
  dev: true
- name: bank-fa
  weight: 0.45
  dev: true
- name: bank-fi
  weight: 0.45
  dev: true
- name: bank-fr
  weight: 0.36
  dev: true
- name: bank-he
  weight: 0.45
  dev: true
- name: bank-hi
  weight: 0.45
  dev: true
- name: bank-hu
  weight: 0.45
  dev: true
- name: bank-id
  weight: 0.45
  dev: true
- name: bank-it
  weight: 0.45
  dev: true
- name: bank-ja
  weight: 0.63
  dev: true
- name: bank-ko
  weight: 0.63
  dev: true
- name: bank-nl
  weight: 0.45
  dev: true
- name: bank-pl
  weight: 0.45
  dev: true
- name: bank-pt
  weight: 0.36
  dev: true
- name: bank-ru
  weight: 0.36
  dev: true
- name: bank-sv
  weight: 0.45
  dev: true
- name: bank-th
  weight: 0.63
  dev: true
- name: bank-uk
  weight: 0.45
  dev: true
- name: bank-vi
  weight: 0.45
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
- ted-mdb
- chinese-ted
- pcc
- luna
variation: 0.1
lora:
  rank: 32
  alpha: 64.0
frozen_layers: 4
reuse_frozen: false
window: 256
head_width: 256
head_learning_rate: 0.0009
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
output_dir: runs/bundled
max_steps: 900
eval_strategy: 'no'
save_strategy: steps
save_steps: 50.0
per_device_train_batch_size: 2
gradient_accumulation_steps: 4
learning_rate: 0.0006
lr_scheduler_type: warmup_stable_decay
lr_scheduler_kwargs:
  num_decay_steps: 550
  decay_type: linear
  min_lr_ratio: 0.1
warmup_steps: 30.0
weight_decay: 0.01
adam_beta2: 0.98
seed: 2
logging_steps: 50.0
