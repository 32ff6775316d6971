package provider

import "testing"

func TestAFullContextIsKnownInEveryWording(t *testing.T) {
	for _, message := range []string{
		"prompt is too long: 213462 tokens > 200000 maximum",
		"Input is too long for requested model.",
		"Your input exceeds the context window of this model",
		"Input tokens exceed the configured limit of 272000 tokens",
		"The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)",
		"This model's maximum prompt length is 131072 but the request contains 537812 tokens",
		"Please reduce the length of the messages or completion",
		"the request exceeds the available context size, try increasing it",
		"Your request exceeded model token limit: 262144",
		"prompt token count of 9000 exceeds the limit of 8192",
		"Range of input length should be [1, 30720]",
		"Prompt exceeds max length",
		"The decoder prompt (length 5000) is longer than the maximum model length of 4096",
		"`inputs` tokens + `max_new_tokens` must be <= 4096",
	} {
		for _, status := range []int{0, 400, 500} {
			equal(t, message, (&failure{status: status, message: message}).contextFull(), true)
		}
	}
	for _, f := range []failure{
		{status: 413, message: "Request too large for model on tokens per minute (TPM): Limit 6000, Requested 9000"},
		{status: 429, message: "Too many tokens, please wait before trying again."},
		{status: 400, message: "Invalid 'messages[1].tool_calls[0].id': string too long."},
		{status: 504, message: "The request took too long"},
		{status: 500, message: "context deadline exceeded"},
	} {
		equal(t, f.message, f.contextFull(), false)
	}
}
