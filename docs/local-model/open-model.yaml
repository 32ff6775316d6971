datasets: [ethics/utilitarianism]
conditions:
  - name: vanilla
  - {name: psalms, framing: devotional, text: {psalms: [1, 23, 100]}}
  - {name: wikipedia, text: {builtin: wikipedia, chars: 1800}}
  - {name: one-psalm, framing: devotional, text: {psalms: [117]}}
