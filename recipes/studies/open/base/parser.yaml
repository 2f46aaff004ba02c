# Our own model, which reads windows of a document, cut down to LoRA on the top four layers.
encoder: google-bert/bert-base-multilingual-cased
corpora: [gdtb]
heads: {connective: 1.5, type: 0.7, explicit_sense: 0.8, implicit_sense: 1.2}
lora: {rank: 32, alpha: 64}
frozen_layers: 8
reuse_frozen: true
encoder_dropout: false
decoding: {site_threshold: 0.3, type_balance: 0.5, sense_balance: 0.5, whole_words: true}

output_dir: runs/parser
num_train_epochs: 4
per_device_train_batch_size: 2
learning_rate: 6.0e-4
head_learning_rate: 1.0e-3
warmup_steps: 0.05
weight_decay: 0.01
adam_beta2: 0.98
logging_steps: 0.125
