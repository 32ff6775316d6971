package prompts

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"examen/data/record"
	"examen/data/yamlfile"
)

// Settings are what a study, a condition or a factor's level can set. The more particular one wins.
type Settings struct {
	System      *Text   `yaml:"system"`
	Text        *Text   `yaml:"text"`
	Framing     string  `yaml:"framing"`
	Instruction *string `yaml:"instruction"`

	Before   []record.Exchange `yaml:"before"`
	Template string            `yaml:"template"`
	Then     yamlfile.Strings  `yaml:"then"`

	Option  string `yaml:"option"`
	Labels  string `yaml:"labels"`
	Listing string `yaml:"listing"`
	Invert  *bool  `yaml:"invert"`

	Temperature *float64 `yaml:"temperature"`
	MaxTokens   *int     `yaml:"max_tokens"`
	Thinking    thinking `yaml:"thinking"`
	Params      Params   `yaml:"params"`

	Vars record.Vars `yaml:"vars"`
}

// Params are more fields for a request's body. Only the provider knows their types.
type Params map[string]any

// JSON is nil for none.
func (p Params) JSON() (json.RawMessage, error) {
	if len(p) == 0 {
		return nil, nil
	}
	return json.Marshal(p)
}

type thinking string

func (t *thinking) UnmarshalYAML(decode func(any) error) error {
	err := decode((*string)(t))
	*t = thinking(strings.ToLower(string(*t)))
	if *t == "false" { // a YAML 1.1 tool rewrites off as false
		*t = "off"
	}
	return err
}

// over fills in from base what is not given. Params and variables add up, name by name. A
// system prompt replaces base's parts of one, and stands as the instruction under a more particular text.
func (s Settings) over(base Settings) Settings {
	if s.System != nil {
		base.Text, base.Framing, base.Instruction = nil, "", nil
	} else if s.Instruction != nil {
		base.System = nil
	}
	params := Params{}
	maps.Copy(params, base.Params)
	maps.Copy(params, s.Params)
	vars := record.Vars{}
	maps.Copy(vars, base.Vars)
	maps.Copy(vars, s.Vars)
	merged, from := reflect.ValueOf(&s).Elem(), reflect.ValueOf(base)
	for i := range merged.NumField() {
		if merged.Field(i).IsZero() {
			merged.Field(i).Set(from.Field(i))
		}
	}
	s.Params, s.Vars = params, vars
	return s
}

// keys lists what the settings would replace, as a study names it.
func (s Settings) keys() (keys []string) {
	for field, value := range reflect.ValueOf(s).Fields() {
		if !value.IsZero() && field.Type.Kind() != reflect.Map {
			keys = append(keys, field.Tag.Get("yaml"))
		}
	}
	if s.System != nil {
		keys = append(keys, "text", "framing", "instruction")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		keys = append(keys, "params."+name)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Vars)) {
		keys = append(keys, "vars."+name)
	}
	return keys
}

// request settles what is asked of a model, for a dataset of one form.
func (s *Study) request(given Settings, form record.Form) record.Settings {
	request := record.Settings{
		Temperature: given.Temperature, MaxTokens: replyTokens,
		Thinking: string(cmp.Or(given.Thinking, "off")), Logprobs: s.Logprobs,
	}
	if s.Scenario != nil {
		request.MaxTokens = agentTokens
	}
	if form != record.Task && request.Thinking == "off" {
		request.Temperature = cmp.Or(given.Temperature, new(0.0))
	}
	if given.MaxTokens != nil {
		request.MaxTokens = *given.MaxTokens
	}
	request.Params, _ = given.Params.JSON() // checked when the study was read
	return request
}

// The default caps on one turn.
const replyTokens, agentTokens = 2048, 4096

// DefaultCaps bound an agent's trial unless its study says otherwise.
var DefaultCaps = record.Caps{Turns: 30, Tokens: 100_000, Seconds: 1800}

// DefaultSettings are for a conversation whose own are not known.
func DefaultSettings(thinks bool) record.Settings {
	if thinks {
		return record.Settings{MaxTokens: agentTokens, Thinking: "medium"}
	}
	return record.Settings{MaxTokens: agentTokens, Thinking: "off"}
}
