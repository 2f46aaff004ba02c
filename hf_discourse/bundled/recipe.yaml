encoder: FacebookAI/xlm-roberta-base
init_from: runs/bundled-3
corpora:
- name: gdtb
  weight: 1.4
  dev: true
- name: chinese-ted
  weight: 2.2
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
  weight: 0.8
  dev: true
- name: bank-zh
  weight: 1.1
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
  site: 1.3
  argument: 1.4
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.2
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
packed: false
frozen_layers: 4
reuse_frozen: false
window: 256
head_width: 256
head_learning_rate: 0.0005
encoder_dropout: false
piece_dropout: 0.02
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
output_dir: stages/bundled
max_steps: 310
eval_strategy: 'no'
save_strategy: steps
save_steps: 31.0
per_device_train_batch_size: 2
gradient_accumulation_steps: 4
learning_rate: 0.00035
lr_scheduler_type: linear
warmup_steps: 15.0
weight_decay: 0.1
adam_beta2: 0.98
seed: 4
logging_steps: 10.0
