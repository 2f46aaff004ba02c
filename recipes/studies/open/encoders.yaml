# Study A's encoders with the CRF, on a fifth of GDTB. The published figures are for PDTB.
recipe: base/tagger.yaml
runs: runs/studies/encoders
results: results/studies/encoders.json
figures: [connectives, signals]
set: {corpora: [{name: gdtb, fraction: 0.2}], eval_steps: 150, logging_steps: 150}
rows:
  - name: Frequency baseline
    baseline: true
    published: {gdtb: {signals: 40.2}}
  - name: BERT
    set: {encoder: google-bert/bert-base-cased}
    published: {gdtb: {signals: 92.49}}
  - name: RoBERTa
    set: {encoder: FacebookAI/roberta-base}
    published: {gdtb: {signals: 91.49}}
  - name: GPT-2
    set: {encoder: openai-community/gpt2}
    published: {gdtb: {signals: 81.2}}
