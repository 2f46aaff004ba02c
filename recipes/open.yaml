# XLM-R with LoRA, on the open corpora of human gold. It needs 2 cores and 8 GB.
#
#   scripts/run accelerate launch recipes/multitask.py recipes/open.yaml
encoder: FacebookAI/xlm-roberta-base
encoder_revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
lora: {rank: 32, alpha: 64}
frozen_layers: 4
encoder_dropout: false
piece_dropout: 0.04
window: 256
conventions: [gdtb, chinese-ted, ted-mdb]
refit_penalty: 0.1
decoding: {site_threshold: 0.3, type_balance: 0.5, sense_balance: 0.8, whole_words: true}

corpora:
  - {name: gdtb, weight: 1}
  - {name: chinese-ted, weight: 2}
  - {name: ted-mdb-tr, weight: 3}
  - {name: ted-mdb-en, weight: 1}
  - {name: ted-mdb-de, weight: 1}
  - {name: ted-mdb-pl, weight: 1}
  - {name: ted-mdb-pt, weight: 1}
  - {name: ted-mdb-ru, weight: 1}
  # Model-labelled. It shows paired connectives that the Turkish talks lack.
  - {name: sample, weight: 2, dev: false}

heads:
  connective: 1.5
  site: 0.7
  argument: 0.5
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.2

output_dir: runs/open
max_steps: 3510
eval_strategy: steps
eval_steps: 1170
save_steps: 195
per_device_train_batch_size: 2
learning_rate: 3.0e-4
head_learning_rate: 8.0e-4
lr_scheduler_type: warmup_stable_decay
lr_scheduler_kwargs: {num_decay_steps: 2000, decay_type: linear}
warmup_steps: 80
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
