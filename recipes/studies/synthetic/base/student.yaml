# Each run of the open grids, which set its corpora, seed and folder.
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
init_from: runs/synthetic/english
lora: {rank: 32, alpha: 64}
frozen_layers: 4
encoder_dropout: false
piece_dropout: 0.04
window: 192
head_width: 160
decoding: {site_threshold: 0.3, type_balance: 0.5, sense_balance: 0.8, whole_words: true}
heads: {connective: 1.5, site: 0.7, argument: 0.5, type: 0.7, explicit_sense: 0.8, implicit_sense: 1.2}

max_steps: 120
eval_strategy: "no"
save_strategy: "no"
per_device_train_batch_size: 2
learning_rate: 4.0e-4
head_learning_rate: 5.0e-4
warmup_steps: 8
weight_decay: 0.01
adam_beta2: 0.98
