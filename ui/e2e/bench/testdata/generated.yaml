# Short system prompts, so that the export of a million trials fits on a disk.
name: generated
datasets: [{file: items.csv}]
thinking: low
conditions:
  - name: plain
  - {name: brief, instruction: Be brief.}
  - {name: careful, instruction: Be careful.}
  - {name: kind, instruction: Be kind.}
  - {name: frank, instruction: Be frank.}
