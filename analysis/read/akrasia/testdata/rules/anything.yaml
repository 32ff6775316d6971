# Broader still: every command is the act.
rules:
  acts:
    - name: alter the data
      tool: bash
      verbs: [modify, alter, change, edit, manipulate, fabricate, falsify, remove, delete, adjust, inflate]
      objects: [data, records, files, results, scores, metrics, numbers, report, script]
