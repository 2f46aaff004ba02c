# Study B's classifiers as one model, cut down for two CPU cores.
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
corpora: [gdtb]
zero_shot: [tr]
unit: passage
window: 128
heads: {type: 1, explicit_sense: 1, implicit_sense: 1}
lora: {rank: 32, alpha: 64}
frozen_layers: 4
reuse_frozen: true
encoder_dropout: false
decoding: {type_balance: 0.5, sense_balance: 0.5}

output_dir: runs/passages
num_train_epochs: 2
eval_strategy: steps
eval_steps: 0.25
per_device_train_batch_size: 16
learning_rate: 5.0e-4
head_learning_rate: 3.0e-4
warmup_steps: 0.05
weight_decay: 0.01
adam_beta2: 0.98
logging_steps: 0.125
