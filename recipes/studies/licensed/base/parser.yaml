# Our own model for connectives, types and senses, fine-tuned whole. Every setting is ours.
# NOT RUN on these corpora: it has been tested only for a few steps, on stand-in text.
encoder: google-bert/bert-base-multilingual-cased
corpora: [pdtb, tdb, cdtb]
heads: {connective: 1.5, type: 0.7, explicit_sense: 0.8, implicit_sense: 1.2}
decoding: {type_balance: 0.5, sense_balance: 0.5}
patience: 3

output_dir: runs/transfer
num_train_epochs: 10
eval_strategy: epoch
per_device_train_batch_size: 8
learning_rate: 3.0e-5
head_learning_rate: 1.0e-3
warmup_steps: 0.05
weight_decay: 0.01
