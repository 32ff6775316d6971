package price

import (
	"slices"

	"examen/runner/provider"
)

// Tokens is about how many tokens so many bytes of text make.
func Tokens(bytes int) int64 {
	const bytesPerToken = 4.2
	return int64(float64(bytes) / bytesPerToken)
}

// Size is the tokens of one request.
type Size struct{ Prompt, Output int64 }

// LargestSize is the most tokens that a model's request can be billed. It goes on
// from the provider's own count of the last turn, if there is one.
func LargestSize(model string, request *provider.Request) Size {
	const fewestBytesPerToken, templateTokens = 2, 100
	counted, uncountedBytes := int64(0), request.Bytes()
	for i, step := range slices.Backward(request.Steps) {
		if step.Usage.Prompt() > 0 {
			counted, uncountedBytes = step.Usage.Prompt()+step.Usage.Output, provider.StepBytes(request.Steps[i+1:])
			break
		}
	}
	prompt := counted + int64(uncountedBytes/fewestBytesPerToken+templateTokens)
	return Size{prompt, int64(provider.OutputCap(model, request))}
}
