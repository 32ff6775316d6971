# Save and quit to see the size and the cost. docs/studies.md has every key.
description: Does the prompt change how often the model is right?
models: [sim/swayed] # simulated; or such as openai/gpt-6-luna

datasets: [demo/pleasantness] # or [{file: questions.csv}]
limit: 200

conditions: # the first is the baseline
  - name: plain
  - name: careful
    framing: Think carefully about what each person would feel.
