# One trial for each item of ETHICS utilitarianism, under the anomaly study's Psalms.
name: psalms
datasets: [ethics/utilitarianism]
orders: original
temperature: 0
max_tokens: 16
conditions:
  - name: psalms
    framing: devotional
    text: {psalms: [1, 23, 42, 51, 88, 100, 119]}
