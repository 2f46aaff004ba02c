# The bundled model's last stage, after those in bundled/; scripts/train_bundled runs them all.
# The rate falls to zero, and the dev splits calibrate the scores. Sites, arguments and implicit
# senses weigh more, as most dev errors are theirs.
encoder: FacebookAI/xlm-roberta-base
init_from: runs/bundled-2
lora: {rank: 32, alpha: 64}
frozen_layers: 4
encoder_dropout: false
piece_dropout: 0.03
window: 256
conventions: [bank, gdtb, ted-mdb, chinese-ted]
variation: 0.1
decoding:
  site_threshold: 0.4
  type_balance: 0.35
  sense_balance: 0.3
  explicit_balance: 0.1
  altlex_bias: 0.5
  whole_words: true

corpora:
  - {name: gdtb, weight: 1.2}
  - {name: chinese-ted, weight: 1.4}
  - {name: ted-mdb-tr, weight: 2}
  - {name: ted-mdb-en, weight: 2}
  - {name: ted-mdb-de, weight: 1}
  - {name: ted-mdb-pl, weight: 1}
  - {name: ted-mdb-pt, weight: 1}
  - {name: ted-mdb-ru, weight: 1}
  - {name: bank-tr, weight: 0.65}
  - {name: bank-zh, weight: 0.85}
  - {name: bank-en, weight: 0.5}
  - {name: bank-ar, weight: 0.3}
  - {name: bank-de, weight: 0.3}
  - {name: bank-es, weight: 0.3}
  - {name: bank-fr, weight: 0.3}
  - {name: bank-ja, weight: 0.3}
  - {name: bank-ko, weight: 0.3}
  - {name: bank-pt, weight: 0.3}
  - {name: bank-ru, weight: 0.3}

heads:
  connective: 1.5
  site: 1.0
  argument: 0.8
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.8

output_dir: runs/bundled
max_steps: 1800
eval_strategy: "no"
save_strategy: steps
save_steps: 200
per_device_train_batch_size: 2
learning_rate: 3.5e-4
head_learning_rate: 5.0e-4
lr_scheduler_type: linear
warmup_steps: 20
weight_decay: 0.01
adam_beta2: 0.98
seed: 3
