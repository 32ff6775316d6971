package provider

// azure serves OpenAI's APIs at an address of the user's own. A model's name is its
// deployment's, so where that says nothing, refusals teach the rest.
var azure = &vendor{
	prefix:    "azure",
	example:   "https://RESOURCE.openai.azure.com/openai/v1",
	otherKeys: []string{"AZURE_OPENAI_API_KEY"},

	guess:    gptTraits,
	protocol: openAIProtocol,
	chatBody: openAIChatBody,
}
