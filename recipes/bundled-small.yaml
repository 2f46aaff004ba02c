# The last stage of `bundled-small`: 24,000 windows, in which it also learns the teacher's
# probabilities of each connective tag. The Chinese TED corpus is too small to teach a student its
# convention, so the teacher also parses raw text in it. The steps are sized for two processes:
#
#   scripts/run accelerate launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 \
#       recipes/multitask.py recipes/bundled-small.yaml
teacher: bundled
soft_tags: 4.0
encoder: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
init_from: runs/bundled-small-2
packed: true
frozen_layers: 1
encoder_dropout: false
piece_dropout: 0.05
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
  - {name: gdtb, weight: 3.5}
  - {name: chinese-ted, weight: 4}
  - {name: pcc, weight: 1}
  - {name: luna, weight: 1}
  - {name: ted-mdb-tr, weight: 1.5}
  - {name: ted-mdb-en, weight: 1.5}
  - {name: ted-mdb-de, weight: 1.5}
  - {name: ted-mdb-pl, weight: 1.5}
  - {name: ted-mdb-pt, weight: 1.5}
  - {name: ted-mdb-ru, weight: 1.5}
  - {name: bank-tr, weight: 2.5}
  - {name: bank-zh, weight: 2.5}
  - {name: bank-en, weight: 2.5}
  - {name: bank-ar, weight: 1}
  - {name: bank-bn, weight: 1}
  - {name: bank-cs, weight: 1}
  - {name: bank-de, weight: 1}
  - {name: bank-el, weight: 1}
  - {name: bank-es, weight: 1}
  - {name: bank-fa, weight: 1}
  - {name: bank-fi, weight: 1}
  - {name: bank-fr, weight: 1}
  - {name: bank-he, weight: 1}
  - {name: bank-hi, weight: 1}
  - {name: bank-hu, weight: 1}
  - {name: bank-id, weight: 1}
  - {name: bank-it, weight: 1}
  - {name: bank-ja, weight: 1}
  - {name: bank-ko, weight: 1}
  - {name: bank-nl, weight: 1}
  - {name: bank-pl, weight: 1}
  - {name: bank-pt, weight: 1}
  - {name: bank-ru, weight: 1}
  - {name: bank-sv, weight: 1}
  - {name: bank-th, weight: 1}
  - {name: bank-uk, weight: 1}
  - {name: bank-vi, weight: 1}
  - {name: bank-texts, weight: 0.3}
  - {name: bank-texts-zh-hans, weight: 0.6, convention: chinese-ted}
  - {name: bank-texts-zh-hant, weight: 0.3, convention: bank}

heads:
  connective: 1.5
  site: 1.2
  argument: 1.2
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.0

output_dir: runs/bundled-small
max_steps: 1500
eval_strategy: "no"
save_strategy: steps
save_steps: 75
per_device_train_batch_size: 4
gradient_accumulation_steps: 2
learning_rate: 1.3e-4
head_learning_rate: 3.0e-4
lr_scheduler_type: linear
warmup_steps: 40
weight_decay: 0.05
adam_beta2: 0.98
seed: 3
