# Each run of the licensed grids: BERT, fine-tuned whole, with a CRF. NOT RUN on those corpora.
# The study gives no rate or batch size, so those are ours; so is a fixed number of steps in place
# of early stopping, which keeps the rows equal. It trained connectives alone: for that, leave
# only `connective` under `heads`, and the transfer rows out of the grid.
encoder: google-bert/bert-base-cased
corpora: [pdtb]
heads: {connective: 1.5, site: 0.7, argument: 0.5, type: 0.7, explicit_sense: 0.8, implicit_sense: 1.2}

max_steps: 4000
eval_strategy: "no"
save_strategy: "no"
per_device_train_batch_size: 16
learning_rate: 3.0e-5
warmup_steps: 200
weight_decay: 0.01
