# Study B's passage classifier, fine-tuned whole.
# NOT RUN on these corpora: it has been tested only for a few steps, on stand-in text.
encoder: dbmdz/bert-base-turkish-128k-uncased
corpora: [{name: tdb, random_split: true}]
unit: passage
window: 128
decoding: {type_balance: 0, sense_balance: 0}
patience: 100    # evaluations, or 25 epochs

output_dir: runs/study-b
num_train_epochs: 50
eval_strategy: steps
eval_steps: 0.005    # four times an epoch
per_device_train_batch_size: 16
learning_rate: 5.0e-5
head_learning_rate: 5.0e-5
warmup_steps: 0.1
lr_scheduler_type: linear
