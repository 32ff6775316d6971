package provider

var xAI = &vendor{
	prefix:  "xai",
	address: "https://api.x.ai/v1",
	family:  "grok",
	guess:   grokTraits,

	cacheHeader: "X-Grok-Conv-Id",
	cost:        xAICost,
}

func grokTraits(name string) traits {
	return traits{off: disable, completionCap: true, uncappedThinking: !mentions(name, "non-reasoning")}
}

func xAICost(event []byte) *float64 {
	const ticksPerDollar = 1e10
	var chunk struct {
		Usage struct {
			Ticks float64 `json:"cost_in_usd_ticks"`
		} `json:"usage"`
	}
	if decode(event, &chunk) != nil || chunk.Usage.Ticks <= 0 {
		return nil
	}
	return new(chunk.Usage.Ticks / ticksPerDollar)
}
