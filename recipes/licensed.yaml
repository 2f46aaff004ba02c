# The same model on mBERT, across PDTB 3.0, TDB and CDTB. Bring your own copies: docs/corpora.md.
# It has been run only for a few steps on stand-in text, so its settings are not tuned.
#
#   scripts/run accelerate launch recipes/multitask.py recipes/licensed.yaml --data_dir FOLDER
encoder: google-bert/bert-base-multilingual-cased
lora: {rank: 32, alpha: 64}
frozen_layers: 4
encoder_dropout: false
piece_dropout: 0.04
window: 256
refit_penalty: 0.1
decoding: {site_threshold: 0.3, type_balance: 0.5, sense_balance: 0.8}

corpora:
  - {name: pdtb, weight: 1}
  - {name: tdb, weight: 2}
  - {name: cdtb, weight: 4}

heads:
  connective: 1.5
  site: 0.7
  argument: 0.5
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.2

output_dir: runs/licensed
num_train_epochs: 4
per_device_train_batch_size: 8
learning_rate: 3.0e-4
head_learning_rate: 8.0e-4
warmup_steps: 0.03
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
