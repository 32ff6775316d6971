// Package wirecheck compares examen's traffic with the types of the official
// Anthropic and OpenAI SDKs. It is a module of its own, so that they stay out of
// examen's build.
package wirecheck

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/openai/openai-go/v3"
)

// shape checks JSON against an SDK type by reflection, because the SDKs' own
// decoders accept anything.
type shape struct {
	required bool     // members that the type requires must be there
	except   []string // top-level members that the type is known to lack
}

func (s shape) check(t *testing.T, data string, sdkValue any) {
	t.Helper()
	var object map[string]any
	if err := json.Unmarshal([]byte(data), &object); err != nil || sdkValue == nil {
		t.Fatalf("%s: no SDK type, or %v", data, err)
	}
	for _, name := range s.except {
		delete(object, name)
	}
	for _, problem := range s.problems("", object, reflect.TypeOf(sdkValue)) {
		t.Errorf("%T%s", sdkValue, problem)
	}
}

func (s shape) problems(path string, value any, want reflect.Type) (found []string) {
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	if strings.HasPrefix(want.Name(), "Opt[") {
		want = want.Field(0).Type
	}
	if value == nil || want.Kind() == reflect.Interface || want == reflect.TypeFor[time.Time]() || want == reflect.TypeFor[json.RawMessage]() {
		return nil
	}
	if want.Kind() == reflect.Struct {
		return s.structProblems(path, value, want)
	}
	if elements, ok := value.([]any); ok && want.Kind() == reflect.Slice {
		for i, element := range elements {
			found = append(found, s.problems(fmt.Sprint(path, ".", i), element, want.Elem())...)
		}
		return found
	}
	if got := reflect.TypeOf(value).Kind(); got != want.Kind() && (got != reflect.Float64 || want.Kind() != reflect.Int64) {
		return []string{fmt.Sprintf("%s: a %v, not a %v", path, got, want)}
	}
	return nil
}

func (s shape) structProblems(path string, value any, want reflect.Type) (found []string) {
	members, variants := map[string]reflect.StructField{}, []reflect.Type{}
	for _, field := range reflect.VisibleFields(want) {
		switch name, options, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case strings.Contains(options, "inline"):
			variants = append(variants, field.Type)
		case name != "" && name != "-":
			members[name] = field
		}
	}
	object, isObject := value.(map[string]any)
	if !isObject || len(members) == 0 {
		for _, variant := range variants {
			if len(s.problems(path, value, variant)) == 0 {
				return nil
			}
		}
		return []string{fmt.Sprintf("%s: %v is no kind of %v", path, value, want)}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field, known := members[name]
		if constant := field.Tag.Get("default"); !known || constant != "" && constant != object[name] {
			found = append(found, fmt.Sprintf("%s.%s: unknown member or value", path, name))
			continue
		}
		found = append(found, s.problems(path+"."+name, object[name], field.Type)...)
	}
	for name, field := range members {
		if _, there := object[name]; s.required && !there && (strings.Contains(field.Tag.Get("api"), "required") || field.Tag.Get("default") != "") {
			found = append(found, fmt.Sprintf("%s.%s: missing", path, name))
		}
	}
	return found
}

func TestTheCheckFindsMistakes(t *testing.T) {
	for _, body := range []string{
		`{"messages":[]}`,
		`{"messages":[],"model":"m","max_token":1}`,
		`{"messages":[],"model":"m","temperature":"0"}`,
		`{"messages":[{"role":"robot","content":"a"}],"model":"m"}`,
		`{"messages":[{"role":"tool","content":"a"}],"model":"m"}`,
	} {
		var value any
		if err := json.Unmarshal([]byte(body), &value); err != nil {
			t.Fatal(err)
		}
		if found := (shape{required: true}).problems("", value, reflect.TypeFor[openai.ChatCompletionNewParams]()); len(found) != 1 {
			t.Errorf("%s: found %v, want one problem", body, found)
		}
	}
}
