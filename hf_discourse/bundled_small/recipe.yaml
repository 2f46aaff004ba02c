encoder: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
init_from: runs/bundled-small-2
teacher: bundled
soft_tags: 4.0
corpora:
- name: gdtb
  weight: 3.5
  dev: true
- name: chinese-ted
  weight: 4.0
  dev: true
- name: pcc
  weight: 1.0
  dev: true
- name: luna
  weight: 1.0
  dev: true
- name: ted-mdb-tr
  weight: 1.5
  dev: true
- name: ted-mdb-en
  weight: 1.5
  dev: true
- name: ted-mdb-de
  weight: 1.5
  dev: true
- name: ted-mdb-pl
  weight: 1.5
  dev: true
- name: ted-mdb-pt
  weight: 1.5
  dev: true
- name: ted-mdb-ru
  weight: 1.5
  dev: true
- name: bank-tr
  weight: 2.5
  dev: true
- name: bank-zh
  weight: 2.5
  dev: true
- name: bank-en
  weight: 2.5
  dev: true
- name: bank-ar
  weight: 1.0
  dev: true
- name: bank-bn
  weight: 1.0
  dev: true
- name: bank-cs
  weight: 1.0
  dev: true
- name: bank-de
  weight: 1.0
  dev: true
- name: bank-el
  weight: 1.0
  dev: true
- name: bank-es
  weight: 1.0
  dev: true
- name: bank-fa
  weight: 1.0
  dev: true
- name: bank-fi
  weight: 1.0
  dev: true
- name: bank-fr
  weight: 1.0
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
  weight: 1.0
  dev: true
- name: bank-ko
  weight: 1.0
  dev: true
- name: bank-nl
  weight: 1.0
  dev: true
- name: bank-pl
  weight: 1.0
  dev: true
- name: bank-pt
  weight: 1.0
  dev: true
- name: bank-ru
  weight: 1.0
  dev: true
- name: bank-sv
  weight: 1.0
  dev: true
- name: bank-th
  weight: 1.0
  dev: true
- name: bank-uk
  weight: 1.0
  dev: true
- name: bank-vi
  weight: 1.0
  dev: true
- name: bank-texts
  weight: 0.3
  dev: true
- name: bank-texts-zh-hans
  weight: 0.6
  dev: true
  convention: chinese-ted
- name: bank-texts-zh-hant
  weight: 0.3
  dev: true
  convention: bank
balance: false
unit: window
heads:
  connective: 1.5
  site: 1.2
  argument: 1.2
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.0
tagger: crf
altlex: true
variation: 0.1
packed: true
frozen_layers: 1
reuse_frozen: false
window: 256
head_width: 256
head_learning_rate: 0.0003
encoder_dropout: false
piece_dropout: 0.05
refit_share: 0.5
average_last: 4
decoding:
  site_threshold: 0.4
  type_balance: 0.35
  sense_balance: 0.3
  whole_words: true
  explicit_balance: 0.1
  altlex_bias: 0.5
score_test: false
output_dir: runs/bundled-small
max_steps: 1500
eval_strategy: 'no'
save_strategy: steps
save_steps: 75.0
per_device_train_batch_size: 4
gradient_accumulation_steps: 2
learning_rate: 0.00013
lr_scheduler_type: linear
warmup_steps: 40.0
weight_decay: 0.05
adam_beta2: 0.98
seed: 3
