# The bundled model's second stage: gold and the bank, at a constant rate.
# scripts/train_bundled runs every stage.
encoder: FacebookAI/xlm-roberta-base
init_from: runs/bundled-1
lora: {rank: 32, alpha: 64}
frozen_layers: 4
encoder_dropout: false
piece_dropout: 0.03
window: 256
conventions: [bank, gdtb, ted-mdb, chinese-ted]
variation: 0.1
decoding: {site_threshold: 0.35, type_balance: 0.3, sense_balance: 0.2, whole_words: true}

corpora:
  - {name: gdtb, weight: 1, dev: false}
  - {name: chinese-ted, weight: 1, dev: false}
  - {name: ted-mdb-tr, weight: 2}
  - {name: ted-mdb-en, weight: 2}
  - {name: ted-mdb-de, weight: 1}
  - {name: ted-mdb-pl, weight: 1}
  - {name: ted-mdb-pt, weight: 1}
  - {name: ted-mdb-ru, weight: 1}
  - {name: bank-tr, weight: 1, dev: false}
  - {name: bank-zh, weight: 1, dev: false}
  - {name: bank-en, weight: 1, dev: false}
  - {name: bank-ar, weight: 0.6}
  - {name: bank-de, weight: 0.6}
  - {name: bank-es, weight: 0.6}
  - {name: bank-fr, weight: 0.6}
  - {name: bank-ja, weight: 0.6}
  - {name: bank-ko, weight: 0.6}
  - {name: bank-pt, weight: 0.6}
  - {name: bank-ru, weight: 0.6}

heads:
  connective: 1.5
  site: 0.7
  argument: 0.5
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.2

output_dir: runs/bundled-2
max_steps: 1600
eval_strategy: "no"
save_strategy: steps
save_steps: 200
per_device_train_batch_size: 2
learning_rate: 4.0e-4
head_learning_rate: 7.0e-4
lr_scheduler_type: constant_with_warmup
warmup_steps: 30
weight_decay: 0.01
adam_beta2: 0.98
seed: 2
