# Study A's connective tagger, fine-tuned whole.
# NOT RUN on these corpora: it has been tested only for a few steps, on stand-in text.
encoder: google-bert/bert-base-cased
corpora: [pdtb]
unit: sentence
window: 512
tagger: crf
altlex: true
decoding: {whole_words: true}
patience: 20

output_dir: runs/study-a
num_train_epochs: 40
eval_strategy: epoch

# The study gives no rates, batch size or optimiser, so these are ours.
per_device_train_batch_size: 16
learning_rate: 3.0e-5
head_learning_rate: 1.0e-3
warmup_steps: 0.02
weight_decay: 0.01
