prompts: [file://prompt.json]
providers:
  - id: openai:chat:bench
    config: {temperature: 0, max_tokens: 16}
tests: file://tests.jsonl
sharing: false
