"""The model-labelled discourse bank and checklist: their texts, labels and checks."""
