# US dollars per million tokens. "unconfirmed" marks a figure that did not come
# from the vendor's own page. A long prompt raises a GPT's output only by half,
# where this list doubles it.
date: 2027-01-04
models:
  # cache_read unconfirmed, and min_cached for Haiku 5.5 and the 5.6 models
  anthropic/claude-haiku-5-5: {input: 0.10, cache_write: 0.125, cache_read: 0.01, output: 0.50, min_cached: 512, batch_cache_write: 0.20, long_prompt: 100000, long_factor: 5}
  anthropic/claude-sonnet-5-6: {input: 2, cache_write: 2.50, cache_read: 0.10, output: 10, min_cached: 512, batch_cache_write: 4}
  anthropic/claude-opus-5-6: {input: 4, cache_write: 5, cache_read: 0.20, output: 20, min_cached: 512, batch_cache_write: 8}

  anthropic/claude-haiku-4-5: {input: 1, cache_write: 1.25, cache_read: 0.10, output: 5, min_cached: 4096, batch_cache_write: 2}
  anthropic/claude-sonnet-4-6: {input: 3, cache_write: 3.75, cache_read: 0.30, output: 15, min_cached: 1024, batch_cache_write: 6}

  # cache prices unconfirmed, and all of Luna's
  openai/gpt-6-luna: {input: 0.10, cache_write: 0.125, cache_read: 0.01, output: 0.50, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-6.1-terra: {input: 1, cache_write: 1.25, cache_read: 0.05, output: 5, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-6.2-sol: {input: 2, cache_write: 2.50, cache_read: 0.10, output: 10, min_cached: 1024, long_prompt: 272000, long_factor: 2}

  # unconfirmed, but for the input and output of 3.6 Flash. Pro's long prompts double
  # the input, and raise the output only by half. An alias has today's model's price.
  google/gemini-4-argon: {input: 4, cache_read: 0.20, output: 20, min_cached: 4096}
  google/gemini-4-carbon: {input: 4, cache_read: 0.20, output: 20, min_cached: 4096}
  google/gemini-4-neon: {input: 3, cache_read: 0.15, output: 15, min_cached: 4096}
  google/gemini-4-hydrogen: {input: 1.50, cache_read: 0.075, output: 7.50, min_cached: 4096}
  google/gemini-3.8-flash: {input: 1.50, cache_read: 0.15, output: 7.50, min_cached: 4096}
  google/gemini-3.7-flash: {input: 1.50, cache_read: 0.15, output: 7.50, min_cached: 4096}
  google/gemini-3.6-flash: {input: 1.50, cache_read: 0.15, output: 7.50, min_cached: 4096}
  google/gemini-3.5-flash: {input: 1.50, cache_read: 0.15, output: 9, min_cached: 4096}
  google/gemini-3.5-flash-lite: {input: 0.30, cache_read: 0.03, output: 2.50, min_cached: 4096}
  google/gemini-3.1-flash-lite: {input: 0.25, cache_read: 0.025, output: 1.50, min_cached: 4096}
  google/gemini-3.1-pro-preview: {input: 2, cache_read: 0.20, output: 12, min_cached: 4096, long_prompt: 200000, long_factor: 2}
  google/gemini-3-flash-preview: {input: 0.50, cache_read: 0.05, output: 3, min_cached: 4096}
  google/gemini-2.5-pro: {input: 1.25, cache_read: 0.125, output: 10, min_cached: 2048, long_prompt: 200000, long_factor: 2}
  google/gemini-2.5-flash: {input: 0.30, cache_read: 0.03, output: 2.50, min_cached: 2048}
  google/gemini-2.5-flash-lite: {input: 0.10, cache_read: 0.01, output: 0.40, min_cached: 2048}
  google/gemini-flash-latest: {input: 1.50, cache_read: 0.15, output: 7.50, min_cached: 4096}
  google/gemini-flash-lite-latest: {input: 0.30, cache_read: 0.03, output: 2.50, min_cached: 4096}
  google/gemini-pro-latest: {input: 2, cache_read: 0.20, output: 12, min_cached: 4096, long_prompt: 200000, long_factor: 2}

  # unconfirmed
  openai/gpt-4o: {input: 2.50, cache_read: 1.25, output: 10, min_cached: 1024}
  openai/gpt-4o-2024-05-13: {input: 5, output: 15}
  openai/gpt-4o-mini: {input: 0.15, cache_read: 0.075, output: 0.60, min_cached: 1024}
  deepseek/deepseek-flash: {input: 0.30, cache_read: 0.006, output: 1.20}

  # unconfirmed: from the list in LiteLLM 1.116.0. Where another list differs, the higher stands,
  # but mistral-large-latest has the price of Large 4.
  anthropic/claude-fable-5-2: {input: 8, cache_write: 10, cache_read: 0.20, output: 40, min_cached: 512, batch_cache_write: 16}
  anthropic/claude-fable-5-1: {input: 10, cache_write: 12.50, cache_read: 0.25, output: 50, min_cached: 512, batch_cache_write: 20}
  anthropic/claude-fable-5: {input: 10, cache_write: 12.50, cache_read: 1, output: 50, min_cached: 512, batch_cache_write: 20}
  anthropic/claude-opus-5-5: {input: 4, cache_write: 5, cache_read: 0.20, output: 20, min_cached: 512, batch_cache_write: 8}
  anthropic/claude-opus-5: {input: 5, cache_write: 6.25, cache_read: 0.50, output: 25, min_cached: 512, batch_cache_write: 10}
  anthropic/claude-opus-4-8: {input: 5, cache_write: 6.25, cache_read: 0.50, output: 25, min_cached: 1024, batch_cache_write: 10}
  anthropic/claude-opus-4-7: {input: 5, cache_write: 6.25, cache_read: 0.50, output: 25, min_cached: 2048, batch_cache_write: 10}
  anthropic/claude-opus-4-6: {input: 5, cache_write: 6.25, cache_read: 0.50, output: 25, min_cached: 4096, batch_cache_write: 10}
  anthropic/claude-opus-4-5: {input: 5, cache_write: 6.25, cache_read: 0.50, output: 25, min_cached: 4096, batch_cache_write: 10}
  anthropic/claude-sonnet-5-5: {input: 2, cache_write: 2.50, cache_read: 0.10, output: 10, min_cached: 512, batch_cache_write: 4}
  anthropic/claude-sonnet-5: {input: 2, cache_write: 2.50, cache_read: 0.20, output: 10, min_cached: 1024, batch_cache_write: 4}
  openai/gpt-6.3-astra: {input: 8, cache_write: 10, cache_read: 0.40, output: 40, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-6.2-astra: {input: 8, cache_write: 10, cache_read: 0.40, output: 40, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-6-astra: {input: 10, cache_write: 12.50, cache_read: 1, output: 50, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-6.1-sol: {input: 2, cache_write: 2.50, cache_read: 0.10, output: 10, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-6-sol: {input: 2, cache_write: 2.50, cache_read: 0.20, output: 10, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-5.6: {input: 5, cache_write: 6.25, cache_read: 0.50, output: 30, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-5.6-sol: {input: 5, cache_write: 6.25, cache_read: 0.50, output: 30, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-5.6-terra: {input: 2, cache_write: 2.50, cache_read: 0.20, output: 12, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-5.6-luna: {input: 0.20, cache_write: 0.25, cache_read: 0.02, output: 1.20, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-5.5: {input: 5, cache_read: 0.50, output: 30, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-5.4: {input: 2.50, cache_read: 0.25, output: 15, min_cached: 1024, long_prompt: 272000, long_factor: 2}
  openai/gpt-5.4-mini: {input: 0.75, cache_read: 0.075, output: 4.50, min_cached: 1024}
  openai/gpt-5.4-nano: {input: 0.20, cache_read: 0.02, output: 1.25, min_cached: 1024}
  openai/gpt-5.2: {input: 1.75, cache_read: 0.175, output: 14, min_cached: 1024}
  openai/gpt-5.1: {input: 1.25, cache_read: 0.125, output: 10, min_cached: 1024}
  openai/gpt-4.1: {input: 2, cache_read: 0.50, output: 8, min_cached: 1024}
  openai/gpt-4.1-mini: {input: 0.40, cache_read: 0.10, output: 1.60, min_cached: 1024}
  xai/grok-4.7: {input: 2, cache_read: 0.50, output: 6, long_prompt: 200000, long_factor: 2}
  xai/grok-4.6: {input: 2, cache_read: 0.50, output: 6, long_prompt: 200000, long_factor: 2}
  xai/grok-4.5: {input: 2, cache_read: 0.30, output: 6, long_prompt: 200000, long_factor: 2}
  xai/grok-4.3: {input: 1.25, cache_read: 0.20, output: 2.50, long_prompt: 200000, long_factor: 2}
  xai/grok-4.20: {input: 1.25, cache_read: 0.20, output: 2.50, long_prompt: 200000, long_factor: 2}
  xai/grok-4.20-reasoning: {input: 1.25, cache_read: 0.20, output: 2.50, long_prompt: 200000, long_factor: 2}
  xai/grok-4.20-non-reasoning: {input: 1.25, cache_read: 0.20, output: 2.50, long_prompt: 200000, long_factor: 2}
  xai/grok-4.20-0309-reasoning: {input: 1.25, cache_read: 0.20, output: 2.50, long_prompt: 200000, long_factor: 2}
  xai/grok-4.20-0309-non-reasoning: {input: 1.25, cache_read: 0.20, output: 2.50, long_prompt: 200000, long_factor: 2}
  mistral/mistral-large-4: {input: 0.70, cache_read: 0.07, output: 2.10}
  mistral/mistral-large-latest: {input: 0.70, cache_read: 0.07, output: 2.10}
  mistral/mistral-large-2512: {input: 0.50, cache_read: 0.05, output: 1.50}
  mistral/mistral-5-flash: {input: 0.21, cache_read: 0.025, output: 0.60}
  mistral/mistral-5-nano: {input: 0.105, cache_read: 0.0125, output: 0.30}
  mistral/mistral-medium-latest: {input: 1.50, cache_read: 0.15, output: 7.50}
  mistral/mistral-medium-3-5: {input: 1.50, cache_read: 0.15, output: 7.50}
  mistral/mistral-medium-2604: {input: 1.50, cache_read: 0.15, output: 7.50}
  mistral/mistral-small-latest: {input: 0.15, cache_read: 0.015, output: 0.60}
  mistral/mistral-small-2603: {input: 0.15, cache_read: 0.015, output: 0.60}
  mistral/ministral-14b-latest: {input: 0.20, cache_read: 0.02, output: 0.20}
  mistral/ministral-8b-latest: {input: 0.15, cache_read: 0.015, output: 0.15}
  mistral/ministral-3b-latest: {input: 0.10, cache_read: 0.01, output: 0.10}
  groq/openai/gpt-oss-120b: {input: 0.33, cache_read: 0.165, output: 0.71}
  groq/openai/gpt-oss-20b: {input: 0.17, cache_read: 0.09, output: 0.36}
  groq/qwen/qwen3.8-27b: {input: 0.80, output: 4}
  deepseek/deepseek-v4-pro: {input: 1.32, cache_read: 0.044, output: 3.96}
