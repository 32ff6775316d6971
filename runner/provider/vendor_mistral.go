package provider

var mistral = &vendor{
	prefix:  "mistral",
	address: "https://api.mistral.ai/v1",
	family:  "mistral-",
	// It refuses any field that it does not know, and reports usage unasked.
	traits:   traits{off: disable, refused: streamOptions | anyTurnOrder | anyCallID | lowEffort | mediumEffort},
	chatBody: withCacheKey,
}
