# Study B: passages of TDB 1.2, tested on it and on all six Turkish TED-MDB talks.
# NOT RUN on these corpora: it has been tested only for a few steps, on stand-in text.
recipe: base/passages.yaml
runs: runs/licensed-studies/b-passages
results: results/licensed/b-passages.json
figures: [type, explicit_sense, implicit_sense, type_accuracy, explicit_sense_accuracy, implicit_sense_accuracy]
rows:
  - name: Majority baseline
    baseline: true
    test: &tested [{name: tdb, random_split: true}, {name: ted-mdb-tr, splits: [train, test]}]
  - name: Type
    set: {heads: {type: 1}}
    test: *tested
    published:
      tdb: {type: 58, type_accuracy: 73.9}
      ted-mdb-tr, train + test: {type: 33, type_accuracy: 59.85}
  - name: Explicit sense
    set: {heads: {explicit_sense: 1}}
    test: *tested
    published:
      tdb: {explicit_sense: 82, explicit_sense_accuracy: 82.2}
      ted-mdb-tr, train + test: {explicit_sense: 73, explicit_sense_accuracy: 73.18}
  - name: Implicit sense
    set: {heads: {implicit_sense: 1}}
    test: *tested
    published:
      tdb: {implicit_sense: 41, implicit_sense_accuracy: 53.37}
      ted-mdb-tr, train + test: {implicit_sense: 35, implicit_sense_accuracy: 49.75}
  - name: Joint
    test: *tested
