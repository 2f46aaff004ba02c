# Study A: each head and encoder, on one corpus at a time.
# NOT RUN on these corpora: it has been tested only for a few steps, on stand-in text.
recipe: base/tagger.yaml
runs: runs/licensed-studies/a-heads
results: results/licensed/a-heads.json
figures: [signals]
seeds: [1, 2, 3, 4, 5]
rows:
  - name: PDTB baseline
    baseline: true
    seeds: [1]
    set: {corpora: [pdtb]}
    published: {pdtb: {signals: 40.2}}
  - name: PDTB linear
    set: {corpora: [pdtb], encoder: google-bert/bert-base-cased, tagger: linear}
    published: {pdtb: {signals: 92.99}}
  - name: PDTB BiLSTM
    set: {corpora: [pdtb], encoder: google-bert/bert-base-cased, tagger: bilstm}
    published: {pdtb: {signals: 92.72}}
  - name: PDTB BiGRU
    set: {corpora: [pdtb], encoder: google-bert/bert-base-cased, tagger: bigru}
    published: {pdtb: {signals: 92.77}}
  - name: PDTB CRF
    set: {corpora: [pdtb], encoder: google-bert/bert-base-cased, tagger: crf}
    published: {pdtb: {signals: 92.49}}
  - name: PDTB CRF, large BERT
    set: {corpora: [pdtb], encoder: google-bert/bert-large-cased, tagger: crf}
    published: {pdtb: {signals: 93.12}}
  - name: PDTB CRF, RoBERTa
    set: {corpora: [pdtb], encoder: FacebookAI/roberta-base, tagger: crf}
    published: {pdtb: {signals: 91.49}}
  - name: PDTB CRF, GPT-2
    set: {corpora: [pdtb], encoder: openai-community/gpt2, tagger: crf}
    published: {pdtb: {signals: 81.2}}
  - name: TDB baseline
    baseline: true
    seeds: [1]
    set: {corpora: [tdb]}
    published: {tdb: {signals: 39.14}}
  - name: TDB linear
    set: {corpora: [tdb], encoder: dbmdz/bert-base-turkish-cased, tagger: linear}
    published: {tdb: {signals: 94.42}}
  - name: TDB CRF
    set: {corpora: [tdb], encoder: dbmdz/bert-base-turkish-cased, tagger: crf}
    published: {tdb: {signals: 94.01}}
  - name: CDTB baseline
    baseline: true
    seeds: [1]
    set: {corpora: [cdtb]}
    published: {cdtb: {signals: 55.5}}
  - name: CDTB linear
    set: {corpora: [cdtb], encoder: google-bert/bert-base-chinese, tagger: linear}
    published: {cdtb: {signals: 86.71}}
  - name: CDTB CRF
    set: {corpora: [cdtb], encoder: google-bert/bert-base-chinese, tagger: crf}
    published: {cdtb: {signals: 87.47}}
