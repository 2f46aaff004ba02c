# The last stage of `bundled`: 4,960 windows in larger batches, with more weight on arguments.
# The steps are sized for two processes:
#
#   scripts/run accelerate launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 \
#       recipes/multitask.py recipes/bundled.yaml
encoder: FacebookAI/xlm-roberta-base
init_from: runs/bundled-3
lora: {rank: 32, alpha: 64}
frozen_layers: 4
encoder_dropout: false
piece_dropout: 0.02
window: 256
conventions: [bank, gdtb, ted-mdb, chinese-ted, pcc, luna]
variation: 0.1
average_last: 4
decoding:
  site_threshold: 0.4
  type_balance: 0.35
  sense_balance: 0.3
  explicit_balance: 0.1
  altlex_bias: 0.5
  whole_words: true

corpora:
  - {name: gdtb, weight: 1.4}
  - {name: chinese-ted, weight: 2.2}
  - {name: pcc, weight: 1}
  - {name: luna, weight: 1}
  - {name: ted-mdb-tr, weight: 1.5}
  - {name: ted-mdb-en, weight: 1.5}
  - {name: ted-mdb-de, weight: 1}
  - {name: ted-mdb-pl, weight: 1}
  - {name: ted-mdb-pt, weight: 1}
  - {name: ted-mdb-ru, weight: 1}
  - {name: bank-tr, weight: 0.8}
  - {name: bank-zh, weight: 1.1}
  - {name: bank-en, weight: 0.5}
  - {name: bank-ar, weight: 0.36}
  - {name: bank-bn, weight: 0.45}
  - {name: bank-cs, weight: 0.45}
  - {name: bank-de, weight: 0.36}
  - {name: bank-el, weight: 0.45}
  - {name: bank-es, weight: 0.36}
  - {name: bank-fa, weight: 0.45}
  - {name: bank-fi, weight: 0.45}
  - {name: bank-fr, weight: 0.36}
  - {name: bank-he, weight: 0.45}
  - {name: bank-hi, weight: 0.45}
  - {name: bank-hu, weight: 0.45}
  - {name: bank-id, weight: 0.45}
  - {name: bank-it, weight: 0.45}
  - {name: bank-ja, weight: 0.63}
  - {name: bank-ko, weight: 0.63}
  - {name: bank-nl, weight: 0.45}
  - {name: bank-pl, weight: 0.45}
  - {name: bank-pt, weight: 0.36}
  - {name: bank-ru, weight: 0.36}
  - {name: bank-sv, weight: 0.45}
  - {name: bank-th, weight: 0.63}
  - {name: bank-uk, weight: 0.45}
  - {name: bank-vi, weight: 0.45}

heads:
  connective: 1.5
  site: 1.3
  argument: 1.4
  type: 0.7
  explicit_sense: 0.8
  implicit_sense: 1.2

output_dir: runs/bundled
max_steps: 310
eval_strategy: "no"
save_strategy: steps
save_steps: 31
per_device_train_batch_size: 2
gradient_accumulation_steps: 4
learning_rate: 3.5e-4
head_learning_rate: 5.0e-4
lr_scheduler_type: linear
warmup_steps: 15
weight_decay: 0.1
adam_beta2: 0.98
seed: 4
