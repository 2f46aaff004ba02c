# Study A's heads and data fractions, on Chinese TED. The published figures are for CDTB.
recipe: base/tagger.yaml
runs: runs/studies/heads
results: results/studies/heads.json
figures: [connectives, signals]
rows:
  - name: Frequency baseline
    baseline: true
    published: {chinese-ted: {signals: 55.5}}
  - name: Linear
    set: {tagger: linear}
    published: {chinese-ted: {signals: 86.71}}
  - name: BiLSTM
    set: {tagger: bilstm}
  - name: BiGRU
    set: {tagger: bigru}
  - name: CRF
    seeds: [1, 2, 3]
    published: {chinese-ted: {signals: 87.47}}
  - name: CRF on 75%
    set: {corpora: [{name: chinese-ted, fraction: 0.75}]}
    published: {chinese-ted: {signals: 87.55}}
  - name: CRF on 50%
    set: {corpora: [{name: chinese-ted, fraction: 0.5}]}
    published: {chinese-ted: {signals: 84.89}}
  - name: CRF on 25%
    set: {corpora: [{name: chinese-ted, fraction: 0.25}]}
    published: {chinese-ted: {signals: 81.2}}
  - name: CRF on 10%
    set: {corpora: [{name: chinese-ted, fraction: 0.1}]}
    published: {chinese-ted: {signals: 77.1}}
  - name: CRF on 5%
    set: {corpora: [{name: chinese-ted, fraction: 0.05}]}
    published: {chinese-ted: {signals: 72.89}}
