# The bundled model's second stage: most of the learning, at a constant rate.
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
decoding:
  site_threshold: 0.45
  type_balance: 0.35
  sense_balance: 0.25
  explicit_balance: 0.1
  altlex_bias: 0.5
  whole_words: true

corpora:
  - {name: gdtb, weight: 1.1, dev: false}
  - {name: chinese-ted, weight: 1.3, dev: false}
  - {name: ted-mdb-tr, weight: 2}
  - {name: ted-mdb-en, weight: 1.5}
  - {name: ted-mdb-de, weight: 1}
  - {name: ted-mdb-pl, weight: 1}
  - {name: ted-mdb-pt, weight: 1}
  - {name: ted-mdb-ru, weight: 1}
  - {name: bank-tr, weight: 0.7, dev: false}
  - {name: bank-zh, weight: 0.7, dev: false}
  - {name: bank-en, weight: 0.7, dev: false}
  - {name: bank-ar, weight: 0.5}
  - {name: bank-de, weight: 0.5}
  - {name: bank-es, weight: 0.5}
  - {name: bank-fr, weight: 0.5}
  - {name: bank-ja, weight: 0.5}
  - {name: bank-ko, weight: 0.5}
  - {name: bank-pt, weight: 0.5}
  - {name: bank-ru, weight: 0.5}

heads:
  connective: 1.5
  site: 0.7
  argument: 0.6
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.5

output_dir: runs/bundled-2
max_steps: 1800
eval_strategy: "no"
save_strategy: steps
save_steps: 200
per_device_train_batch_size: 2
learning_rate: 4.0e-4
head_learning_rate: 6.0e-4
lr_scheduler_type: constant_with_warmup
warmup_steps: 20
weight_decay: 0.01
adam_beta2: 0.98
seed: 2
