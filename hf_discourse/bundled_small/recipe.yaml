encoder: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
init_from: runs/bundled-small-1
teacher: bundled
corpora:
- name: gdtb
  weight: 2.0
  dev: true
- name: chinese-ted
  weight: 3.0
  dev: true
- name: pcc
  weight: 1.5
  dev: true
- name: luna
  weight: 1.0
  dev: true
- name: ted-mdb-tr
  weight: 2.0
  dev: true
- name: ted-mdb-en
  weight: 2.0
  dev: true
- name: ted-mdb-de
  weight: 2.0
  dev: true
- name: ted-mdb-pl
  weight: 2.0
  dev: true
- name: ted-mdb-pt
  weight: 2.0
  dev: true
- name: ted-mdb-ru
  weight: 2.0
  dev: true
- name: bank-tr
  weight: 2.0
  dev: true
- name: bank-zh
  weight: 2.5
  dev: true
- name: bank-en
  weight: 2.0
  dev: true
- name: bank-ar
  weight: 2.0
  dev: true
- name: bank-bn
  weight: 2.0
  dev: true
- name: bank-cs
  weight: 2.0
  dev: true
- name: bank-de
  weight: 2.0
  dev: true
- name: bank-el
  weight: 2.0
  dev: true
- name: bank-es
  weight: 2.0
  dev: true
- name: bank-fa
  weight: 2.0
  dev: true
- name: bank-fi
  weight: 2.0
  dev: true
- name: bank-fr
  weight: 2.0
  dev: true
- name: bank-he
  weight: 2.0
  dev: true
- name: bank-hi
  weight: 2.0
  dev: true
- name: bank-hu
  weight: 2.0
  dev: true
- name: bank-id
  weight: 2.0
  dev: true
- name: bank-it
  weight: 2.0
  dev: true
- name: bank-ja
  weight: 2.0
  dev: true
- name: bank-ko
  weight: 2.0
  dev: true
- name: bank-nl
  weight: 2.0
  dev: true
- name: bank-pl
  weight: 2.0
  dev: true
- name: bank-pt
  weight: 2.0
  dev: true
- name: bank-ru
  weight: 2.0
  dev: true
- name: bank-sv
  weight: 2.0
  dev: true
- name: bank-th
  weight: 2.0
  dev: true
- name: bank-uk
  weight: 2.0
  dev: true
- name: bank-vi
  weight: 2.0
  dev: true
- name: bank-texts
  weight: 1.0
  dev: true
balance: false
unit: window
heads:
  connective: 2.5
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
head_learning_rate: 0.0005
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
score_test: false
output_dir: runs/bundled-small
max_steps: 5000
eval_strategy: 'no'
save_strategy: steps
save_steps: 125.0
per_device_train_batch_size: 4
gradient_accumulation_steps: 2
learning_rate: 0.0002
lr_scheduler_type: linear
warmup_steps: 60.0
weight_decay: 0.05
adam_beta2: 0.98
seed: 1
