package foreign

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
)

// excerpt is a message as the record has it.
type excerpt struct {
	place string
	value gjson.Result
	skip  []string // keys that its format knows to repeat what others hold
}

// demand says which of a value's strings must be found in the trial.
type demand int

const (
	none      demand = iota // but for those of any message within it
	prose                   // all but single words, such as ids
	everyText               // single words too
	verbatim                // the value in one piece, as a call's arguments are
)

func keyed(value demand, keys string) map[string]demand {
	demands := map[string]demand{}
	for key := range strings.FieldsSeq(keys) {
		demands[key] = value
	}
	return demands
}

var (
	// bodies are the keys that hold what an entry says. One that has none must account for all its other keys.
	bodies = union(
		keyed(everyText, `content text value message thinking reasoning summary refusal output kwargs
			observation llm_message thought system_prompt code`),
		keyed(prose, "data function"),
		keyed(verbatim, "arguments args input"),
	)
	demands = union(bodies,
		keyed(everyText, "tool_calls invalid_tool_calls function_call results reasoning_content response"),
		keyed(prose, `role from type kind source agent channel phase recipient requestor status format detail model
			object action actions additional_kwargs reasoning_effort security_risk server_label`),
		keyed(none, `name timestamp usage metrics llm_metrics metadata response_metadata usage_metadata extra extras
			extra_info raw_data tool_call_metadata provider_specific_fields cache_control logprobs annotations citations
			tools artifact signature image image_url image_urls input_audio audio file file_data filename video_url
			subagent_trajectory_ref tool_call_chunks critic_result chat_replay classification validation_errors
			encrypted_content base64 error`),
	)
)

func union(all ...map[string]demand) map[string]demand {
	joined := map[string]demand{}
	for _, one := range all {
		maps.Copy(joined, one)
	}
	return joined
}

// checkWhole refuses a record with text that is in no step and no column. It knows nothing of the
// mappings, so it also catches a key that a format has since renamed.
func (l *Log) checkWhole(r Record) error {
	found := &arrived{}
	for _, step := range l.Steps {
		found.texts = append(found.texts, step.Text)
	}
	found.texts = slices.AppendSeq(found.texts, maps.Values(l.Columns))
	placed := map[string]bool{}
	for _, source := range l.sources {
		key, _, _ := strings.Cut(strings.TrimPrefix(source.place, r.place+"/"), "/")
		placed[key] = true
		if path, lost := found.seek(source.value, prose, true, source.skip, 0); lost {
			return lostError(source.place + path)
		}
	}
	for key, value := range r.whole.ForEach {
		name := strings.ToLower(key.Str)
		if name == "" || placed[name] || slices.Contains(l.repeated, name) {
			continue
		}
		if path, lost := found.seek(value, none, false, nil, 0); lost {
			return lostError(within(r.place, key.Str) + path)
		}
	}
	l.sources = nil
	return nil
}

func lostError(place string) error {
	return fmt.Errorf("%.120q holds text that examen cannot place, and would lose; rename or remove that key", place)
}

// arrived has the texts of a trial.
type arrived struct {
	texts     []string
	last      int // where the last search ended; the next is most often close by
	unescaped bool
}

var escape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\\u\w{4}|\\.)+`) })

// has looks for a text in any of its forms.
func (a *arrived) has(forms ...string) bool {
	for distance := range len(a.texts) {
		for _, at := range [2]int{a.last + distance, a.last - distance - 1} {
			holds := func(form string) bool { return strings.Contains(a.texts[at], strings.TrimSpace(form)) }
			if at >= 0 && at < len(a.texts) && slices.ContainsFunc(forms, holds) {
				a.last = at
				return true
			}
		}
	}
	if a.unescaped {
		return strings.TrimSpace(forms[0]) == ""
	}
	// JSON's escapes may hide it in a call's arguments. Few trials need this.
	unescape := func(escapes string) string { return gjson.Parse(`"` + escapes + `"`).Str }
	for i, text := range a.texts {
		if strings.Contains(text, `":`) {
			a.texts[i] += escape().ReplaceAllStringFunc(text, unescape)
		}
	}
	a.unescaped = true
	return a.has(forms...)
}

// hasVerbatim allows JSON other spacing and escapes, and further keys at its end.
func (a *arrived) hasVerbatim(text string) bool {
	compact := jsontext.Value(text)
	if compact.Format(loosejson.Options) != nil {
		return a.has(text)
	}
	inner := func(json string) string { return strings.Trim(json, "{}[] \r\n") }
	return a.has(inner(string(compact)), inner(text))
}

// seek gives the path to the first text that has not arrived. An entry is a message, a part or a call.
func (a *arrived) seek(value gjson.Result, want demand, isEntry bool, skip []string, depth int) (string, bool) {
	const deepest = 64
	switch {
	case want == verbatim && (value.Type == gjson.String || value.Type == gjson.JSON):
		return "", !a.hasVerbatim(value.String())
	case value.Type == gjson.String:
		if want == none || want == prose && isWord(strings.TrimSpace(value.Str)) || a.has(value.Str) {
			return "", false
		}
		if !loosejson.IsNested(value.Str) {
			return "", true
		}
		value, isEntry = gjson.Parse(value.Str), true // JSON in a string, which was taken apart
	case value.Type != gjson.JSON, want == none && !mayHoldMessages(value.Raw):
		return "", false
	}
	if depth > deepest {
		return "", !a.has(value.Raw)
	}
	if want == none && hasSpeaker(value) && hasBody(value) {
		want, isEntry = prose, true
	}
	isList := value.IsArray()
	isBare := isEntry && !isList && want != none && !hasBody(value)
	for key, inner := range value.ForEach {
		innerWant := want
		switch name := strings.ToLower(key.Str); {
		case isList, want == none:
		case slices.Contains(skip, name):
			continue
		default:
			innerWant = demandOf(name, isBare)
		}
		if path, lost := a.seek(inner, innerWant, isList || key.Str == "function", nil, depth+1); lost {
			if isList {
				key.Str = strconv.Itoa(int(key.Num))
			}
			return "/" + key.Str + path, true
		}
	}
	return "", false
}

func mayHoldMessages(raw string) bool {
	return strings.Contains(raw, `"role"`) || strings.Contains(raw, `"from"`) || strings.Contains(raw, `"source"`)
}

func hasSpeaker(object gjson.Result) bool {
	name := object.Get("[role,from,source].0").Str
	return object.IsObject() && (speakerOf(name) != "" || roles[text(name)] != "")
}

// hasBody is false of a call whose name is under no known key, too.
func hasBody(object gjson.Result) bool {
	var body, arguments, name bool
	for key := range object.ForEach {
		key := strings.ToLower(key.Str)
		_, isBody := bodies[key]
		body, arguments = body || isBody, arguments || key == "arguments" || key == "args"
		name = name || key == "name" || key == "function" || key == "function_name" || key == "action"
	}
	return body && (name || !arguments)
}

func demandOf(key string, isBare bool) demand {
	if want, known := demands[key]; known {
		return want
	}
	switch key[strings.LastIndex(key, "_")+1:] {
	case "id", "ids", "name", "type", "reason", "at", "time", "path", "url":
		return prose
	}
	if isBare {
		return verbatim
	}
	return prose
}

// isWord is true of ids, labels, dates and base64.
func isWord(text string) bool {
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' || r == '"' }
	return !strings.ContainsFunc(text, isOdd) || strings.Trim(text, "0123456789 :-./TZ+") == ""
}
