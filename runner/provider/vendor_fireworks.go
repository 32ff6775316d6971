package provider

var fireworks = &vendor{
	prefix:   "fireworks",
	address:  "https://api.fireworks.ai/inference/v1",
	traits:   traits{off: disable, maxLogprobs: 5},
	chatBody: withCacheKey,
}
