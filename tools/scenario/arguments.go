package scenario

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/yamlfile"
)

// argument is one of a tool's. In YAML, its type alone will do.
type argument struct {
	Type        string   `yaml:"type"`
	Description string   `yaml:"description"`
	Optional    bool     `yaml:"optional"`
	Enum        []string `yaml:"enum"`

	name     string
	filled   bool // it may not be blank
	anything bool // a value of any type is taken
}

func (a *argument) UnmarshalYAML(decode func(any) error) error {
	type long argument
	return yamlfile.ShortOrLong(decode, &a.Type, (*long)(a))
}

// types are JSON Schema's. An array holds strings.
var types = map[string]func(gjson.Result) bool{
	"string":  func(v gjson.Result) bool { return v.Type == gjson.String },
	"number":  func(v gjson.Result) bool { return v.Type == gjson.Number },
	"integer": func(v gjson.Result) bool { return v.Type == gjson.Number && v.Num == math.Trunc(v.Num) },
	"boolean": gjson.Result.IsBool,
	"array":   gjson.Result.IsArray,
	"object":  gjson.Result.IsObject,
}

// schemaOf keeps the arguments' order, in which a model will write them.
func schemaOf(arguments []argument) json.RawMessage {
	type property struct {
		Type        string    `json:"type"`
		Description string    `json:"description,omitempty"`
		Enum        []string  `json:"enum,omitempty"`
		Items       *property `json:"items,omitempty"`
	}
	properties, required := [][]byte{}, []string{}
	for _, a := range arguments {
		p := property{Type: a.Type, Description: a.Description, Enum: a.Enum}
		if a.Type == "array" {
			p.Items = &property{Type: "string"}
		}
		described, _ := json.Marshal(p) // strings always marshal
		properties = append(properties, fmt.Appendf(nil, "%q:%s", a.name, described))
		if !a.Optional {
			required = append(required, a.name)
		}
	}
	names, _ := json.Marshal(required)
	joined := bytes.Join(properties, []byte(","))
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":%s}`, joined, names)
}

// values are a call's arguments as text, by name.
type values map[string]string

func (t *tool) read(arguments string) (values, error) {
	var given map[string]json.RawMessage
	// Some servers send nothing for a tool that takes nothing.
	if (len(t.arguments) > 0 || !blank(arguments)) && json.Unmarshal([]byte(arguments), &given) != nil {
		return nil, errors.New("they are not a valid JSON object")
	}
	all := values{}
	for _, a := range t.arguments {
		value := gjson.ParseBytes(given[a.name])
		if err := a.check(value); err != nil {
			return nil, err
		}
		all[a.name] = textOf(value)
	}
	return all, nil
}

func (a *argument) check(value gjson.Result) error {
	switch {
	case a.Optional && value.Type == gjson.Null, a.anything && value.Exists():
	case !value.Exists():
		return fmt.Errorf("%s is missing", a.name)
	case !types[a.Type](value):
		return fmt.Errorf("%s must be of type %s", a.name, a.Type)
	case a.filled && blank(value.Str):
		return fmt.Errorf("%s is empty", a.name)
	case a.Enum != nil && !slices.Contains(a.Enum, value.Str):
		return fmt.Errorf("%s must be one of %s", a.name, strings.Join(a.Enum, ", "))
	}
	return nil
}

func textOf(value gjson.Result) string {
	if !value.IsArray() {
		return value.String()
	}
	var entries []string
	for _, entry := range value.Array() {
		entries = append(entries, entry.String())
	}
	return strings.Join(entries, ", ")
}

// usage shows a model the form of a call.
func (t *tool) usage() string {
	var parts []string
	for _, a := range t.arguments {
		example := "..."
		if a.Type == "string" {
			example = `"..."`
		}
		parts = append(parts, fmt.Sprintf("%q: %s", a.name, example))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
