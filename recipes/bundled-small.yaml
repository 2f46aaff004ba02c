# Distil a model into multilingual MiniLM. For a teacher of your own, add --teacher runs/mine.
# The steps are sized for two processes:
#   scripts/run accelerate launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 \
#       recipes/multitask.py recipes/bundled-small.yaml
teacher: bundled
# This MiniLM keeps far more of what XLM-R knows about single words than the sentence-embedding one.
encoder: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
encoder_revision: 1427fd652930e4ba29e8149678df786c240d8825
encoder_layers: 10
lora: {rank: 64, alpha: 96}
frozen_layers: 2
encoder_dropout: false
variation: 0.1

corpora:
  - {name: gdtb, weight: 1}
  - {name: chinese-ted, weight: 1.8}
  - {name: ted-mdb-tr, weight: 2}
  - {name: ted-mdb-en, weight: 1}
  # Rarer Turkish and Chinese connectives are what a student misses most.
  - {name: bank-tr, weight: 1}
  - {name: bank-zh, weight: 1.3}
  - {name: bank-en, weight: 0.5}
  - {name: bank-ar, weight: 0.4}
  - {name: bank-de, weight: 0.4}
  - {name: bank-es, weight: 0.4}
  - {name: bank-fr, weight: 0.4}
  - {name: bank-ja, weight: 0.4}
  - {name: bank-ko, weight: 0.4}
  - {name: bank-pt, weight: 0.4}
  - {name: bank-ru, weight: 0.4}
  - {name: bank-texts, fraction: 0.4, weight: 0.5}

heads:
  connective: 1.5
  site: 0.7
  argument: 0.6
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.0

output_dir: runs/bundled-small
max_steps: 1200
eval_strategy: "no"
save_strategy: steps
save_steps: 300
per_device_train_batch_size: 2
learning_rate: 1.0e-3
head_learning_rate: 3.0e-4
lr_scheduler_type: linear
warmup_steps: 50
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
