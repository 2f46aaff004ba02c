# The bundled model's last stage: gold again, after open.yaml and bundled-synthetic.yaml.
# scripts/train_bundled runs all three.
encoder: FacebookAI/xlm-roberta-base
init_from: runs/bundled-synthetic
lora: {rank: 32, alpha: 64}
frozen_layers: 4
encoder_dropout: false
piece_dropout: 0.04
window: 256
refit_penalty: 0.1
decoding: {site_threshold: 0.3, type_balance: 0.5, sense_balance: 0.8, whole_words: true}

corpora:
  - {name: gdtb, weight: 1}
  - {name: chinese-ted, weight: 1.5}
  - {name: ted-mdb-tr, weight: 3}
  - {name: ted-mdb-en, weight: 1}
  - {name: ted-mdb-de, weight: 1}
  - {name: ted-mdb-pl, weight: 1}
  - {name: ted-mdb-pt, weight: 1}
  - {name: ted-mdb-ru, weight: 1}
  - {name: sample, weight: 1, dev: false}

heads:
  connective: 1.5
  site: 0.7
  argument: 0.5
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.2

output_dir: runs/bundled
max_steps: 900
eval_strategy: "no"
save_strategy: steps
save_steps: 150
per_device_train_batch_size: 2
learning_rate: 8.0e-5
head_learning_rate: 1.5e-4
warmup_steps: 20
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
