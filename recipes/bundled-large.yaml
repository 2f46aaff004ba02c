# The bundled model's mixture on XLM-R large, in one run, for a GPU. It has not been run whole.
encoder: FacebookAI/xlm-roberta-large
lora: {rank: 32, alpha: 64}
frozen_layers: 12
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
  - {name: gdtb, weight: 1}
  - {name: chinese-ted, weight: 1.5}
  - {name: ted-mdb-tr, weight: 3}
  - {name: ted-mdb-en, weight: 2}
  - {name: ted-mdb-de, weight: 1}
  - {name: ted-mdb-pl, weight: 1}
  - {name: ted-mdb-pt, weight: 1}
  - {name: ted-mdb-ru, weight: 1}
  - {name: bank-tr, weight: 0.6}
  - {name: bank-zh, weight: 0.7}
  - {name: bank-en, weight: 0.5}
  - {name: bank-ar, weight: 0.2}
  - {name: bank-de, weight: 0.2}
  - {name: bank-es, weight: 0.2}
  - {name: bank-fr, weight: 0.2}
  - {name: bank-ja, weight: 0.2}
  - {name: bank-ko, weight: 0.2}
  - {name: bank-pt, weight: 0.2}
  - {name: bank-ru, weight: 0.2}

heads:
  connective: 1.5
  site: 0.7
  argument: 0.5
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.5

output_dir: runs/bundled-large
max_steps: 4400
eval_strategy: "no"
save_strategy: steps
save_steps: 200
per_device_train_batch_size: 2
learning_rate: 2.5e-4
head_learning_rate: 6.0e-4
lr_scheduler_type: linear
warmup_steps: 50
weight_decay: 0.01
adam_beta2: 0.98
seed: 3
