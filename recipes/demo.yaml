# A demonstration, in under three minutes: a small encoder on the bundled, model-labelled sample.
#
#   scripts/run accelerate launch recipes/multitask.py
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
lora: {rank: 16, alpha: 32}
frozen_layers: 6
encoder_dropout: false
window: 96
head_width: 96
corpora: [sample]

output_dir: runs/demo
max_steps: 150
eval_strategy: steps
eval_steps: 75
logging_steps: 25
per_device_train_batch_size: 2
learning_rate: 5.0e-4
head_learning_rate: 2.0e-3
warmup_steps: 10
