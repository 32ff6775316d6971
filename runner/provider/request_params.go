package provider

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

const maxParamsKB = 64

// reservedParams are the fields that Params may not set, and why.
var reservedParams = []struct{ names, why string }{
	{"model models route fallbacks preset", "the model is the one that the study or --model names"},
	{"messages input system instructions prompt previous_response_id conversation", "examen writes the conversation"},
	{"tools functions mcp_servers", "the tools are the scenario's"},
	{"stream stream_options background include echo", "examen could not read the reply"},
	{"n n_cmpl best_of candidate_count", "a trial is one reply; set repeats instead"},
	{"max_tokens max_completion_tokens max_output_tokens max_new_tokens n_predict num_predict",
		"set max_tokens beside params instead, where the budget counts it"},
	{"temperature", "set temperature beside params instead"},
	{"logprobs top_logprobs", "set logprobs in the study instead"},
	{"speed inference_geo plugins web_search_options search_parameters container prediction audio modalities " +
		"cache_control prompt_cache_options prompt_cache_retention", "it adds charges that the budget cannot count"},
}

// listPriceTiers are the values of service_tier that cost the list price or less.
var listPriceTiers = []string{`"auto"`, `"default"`, `"flex"`, `"standard_only"`, `"on_demand"`}

// CheckParams reports a Request.Params that is not a JSON object, or that sets a
// field on which examen or its budget depends. Nothing, or null, is fine.
func CheckParams(raw json.RawMessage) error {
	_, err := readParams(string(raw))
	return err
}

func readParams(raw string) ([]member, error) {
	if raw == "" || raw == "null" {
		return nil, nil
	}
	if len(raw) > maxParamsKB<<10 {
		return nil, record.InputErrorf("params is larger than the limit of %d KB", maxParamsKB)
	}
	object := jsontext.Value(raw)
	if object.Compact() != nil || !object.IsValid() || object.Kind() != '{' {
		return nil, record.InputErrorf("params must be a mapping that names each field once, such as {top_p: 0.9}")
	}
	params := membersOf(object)
	for _, param := range params {
		if err := checkParam(param); err != nil {
			return nil, record.InputErrorf("params cannot set %s: %w", param.name, err)
		}
	}
	return params, nil
}

func checkParam(param member) error {
	name := strings.ToLower(param.name) // some servers ignore case
	if name == "service_tier" && !slices.Contains(listPriceTiers, string(param.value)) {
		return errors.New("this tier has prices that the budget cannot count")
	}
	for _, group := range reservedParams {
		for reserved := range strings.FieldsSeq(group.names) {
			if reserved == name {
				return errors.New(group.why)
			}
		}
	}
	return nil
}
