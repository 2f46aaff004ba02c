# Study A's connective tagger, cut down for two CPU cores: LoRA on the top four layers.
encoder: google-bert/bert-base-chinese
corpora: [chinese-ted]
unit: sentence
window: 128
lora: {rank: 32, alpha: 64}
frozen_layers: 8
reuse_frozen: true
encoder_dropout: false
decoding: {whole_words: true}
patience: 3

output_dir: runs/tagger
max_steps: 600
eval_strategy: steps
eval_steps: 100
per_device_train_batch_size: 8
learning_rate: 6.0e-4
head_learning_rate: 1.0e-3
warmup_steps: 0.05
weight_decay: 0.01
adam_beta2: 0.98
logging_steps: 100
