# An English parser on PDTB 2.0, with level 3. Bring your own copy: docs/corpora.md.
# NOT RUN on that corpus: it has been tested only for a few steps on stand-in text, and is not tuned.
# Name pdtb2-ji instead for the split that most work on implicit senses uses.
#
#   scripts/run accelerate launch recipes/multitask.py recipes/pdtb2.yaml --data_dir FOLDER
encoder: FacebookAI/roberta-base
lora: {rank: 32, alpha: 64}
window: 256
conventions: [pdtb2]
decoding: {site_threshold: 0.3, type_balance: 0.3, sense_balance: 0.3}

corpora: [pdtb2]

heads:
  connective: 1.5
  site: 0.7
  argument: 0.5
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.2

output_dir: runs/pdtb2
num_train_epochs: 6
per_device_train_batch_size: 8
learning_rate: 3.0e-4
head_learning_rate: 8.0e-4
warmup_steps: 0.03
weight_decay: 0.01
adam_beta2: 0.98
seed: 1
