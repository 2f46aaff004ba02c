# Distil `bundled` into a model that is whole in about 50 MB, and needs no download.
# The steps are sized for two processes:
#
#   scripts/run accelerate launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 \
#       recipes/multitask.py recipes/packed.yaml
teacher: bundled
# This MiniLM keeps far more of what XLM-R knows about single words than the sentence-embedding one.
encoder: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
encoder_revision: 1427fd652930e4ba29e8149678df786c240d8825
encoder_layers: 10
packed: true
frozen_layers: 2
encoder_dropout: false
piece_dropout: 0.03
variation: 0.1

corpora:
  - {name: gdtb, weight: 1.25}
  - {name: chinese-ted, weight: 2.2}
  - {name: pcc, weight: 1}
  - {name: luna, weight: 1}
  - {name: ted-mdb-tr, weight: 1.5}
  - {name: ted-mdb-en, weight: 1.5}
  - {name: ted-mdb-de, weight: 1}
  - {name: ted-mdb-pl, weight: 1}
  - {name: ted-mdb-pt, weight: 1}
  - {name: ted-mdb-ru, weight: 1}
  - {name: bank-tr, weight: 0.7}
  - {name: bank-zh, weight: 0.9}
  - {name: bank-en, weight: 0.5}
  - {name: bank-ar, weight: 0.36}
  - {name: bank-bn, weight: 0.45}
  - {name: bank-cs, weight: 0.45}
  - {name: bank-de, weight: 0.36}
  - {name: bank-el, weight: 0.45}
  - {name: bank-es, weight: 0.36}
  - {name: bank-fa, weight: 0.45}
  - {name: bank-fi, weight: 0.45}
  - {name: bank-fr, weight: 0.36}
  - {name: bank-he, weight: 0.45}
  - {name: bank-hi, weight: 0.45}
  - {name: bank-hu, weight: 0.45}
  - {name: bank-id, weight: 0.45}
  - {name: bank-it, weight: 0.45}
  - {name: bank-ja, weight: 0.63}
  - {name: bank-ko, weight: 0.63}
  - {name: bank-nl, weight: 0.45}
  - {name: bank-pl, weight: 0.45}
  - {name: bank-pt, weight: 0.36}
  - {name: bank-ru, weight: 0.36}
  - {name: bank-sv, weight: 0.45}
  - {name: bank-th, weight: 0.63}
  - {name: bank-uk, weight: 0.45}
  - {name: bank-vi, weight: 0.45}
  - {name: bank-texts, weight: 0.25}

heads:
  connective: 1.5
  site: 1.0
  argument: 0.9
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.0

output_dir: runs/packed
max_steps: 5000
eval_strategy: "no"
save_strategy: steps
save_steps: 250
per_device_train_batch_size: 4
learning_rate: 2.0e-4
head_learning_rate: 5.0e-4
lr_scheduler_type: linear
warmup_steps: 30
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
