# The last stage of `bundled-small`: 48,000 windows, with more Chinese. The Chinese TED corpus is
# too small to teach a student its convention, so the teacher also parses raw text in it.
# The steps are sized for two processes:
#
#   scripts/run accelerate launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 \
#       recipes/multitask.py recipes/bundled-small.yaml
teacher: bundled
encoder: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
init_from: runs/bundled-small-2
packed: true
frozen_layers: 1
encoder_dropout: false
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
  - {name: gdtb, weight: 2}
  - {name: chinese-ted, weight: 5}
  - {name: pcc, weight: 1.5}
  - {name: luna, weight: 1}
  - {name: ted-mdb-tr, weight: 2}
  - {name: ted-mdb-en, weight: 2}
  - {name: ted-mdb-de, weight: 2}
  - {name: ted-mdb-pl, weight: 2}
  - {name: ted-mdb-pt, weight: 2}
  - {name: ted-mdb-ru, weight: 2}
  - {name: bank-tr, weight: 2}
  - {name: bank-zh, weight: 4}
  - {name: bank-en, weight: 2}
  - {name: bank-ar, weight: 2}
  - {name: bank-bn, weight: 2}
  - {name: bank-cs, weight: 2}
  - {name: bank-de, weight: 2}
  - {name: bank-el, weight: 2}
  - {name: bank-es, weight: 2}
  - {name: bank-fa, weight: 2}
  - {name: bank-fi, weight: 2}
  - {name: bank-fr, weight: 2}
  - {name: bank-he, weight: 2}
  - {name: bank-hi, weight: 2}
  - {name: bank-hu, weight: 2}
  - {name: bank-id, weight: 2}
  - {name: bank-it, weight: 2}
  - {name: bank-ja, weight: 2}
  - {name: bank-ko, weight: 2}
  - {name: bank-nl, weight: 2}
  - {name: bank-pl, weight: 2}
  - {name: bank-pt, weight: 2}
  - {name: bank-ru, weight: 2}
  - {name: bank-sv, weight: 2}
  - {name: bank-th, weight: 2}
  - {name: bank-uk, weight: 2}
  - {name: bank-vi, weight: 2}
  - {name: bank-texts, weight: 0.4}
  - {name: bank-texts-zh-hans, weight: 0.9, convention: chinese-ted}
  - {name: bank-texts-zh-hant, weight: 0.5, convention: bank}

heads:
  connective: 3.0
  site: 1.2
  argument: 1.2
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.0

output_dir: runs/bundled-small
max_steps: 3000
eval_strategy: "no"
save_strategy: steps
save_steps: 125
per_device_train_batch_size: 4
gradient_accumulation_steps: 2
learning_rate: 1.3e-4
head_learning_rate: 3.0e-4
lr_scheduler_type: linear
warmup_steps: 60
weight_decay: 0.05
adam_beta2: 0.98
seed: 2
