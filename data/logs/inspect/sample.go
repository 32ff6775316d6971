package inspect

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/internal/loosejson"
	"examen/data/logs/chat"
	"examen/data/logs/transcript"
	"examen/data/record"
)

type text = loosejson.Text

// header is what reading needs of a log's header.
type header struct {
	Eval struct {
		Task     text           `json:"task"`
		Model    text           `json:"model"`
		TaskID   text           `json:"task_id"`
		TaskArgs jsontext.Value `json:"task_args"`
		Headline *headline      `json:"headline_metric"`
		Packages struct {
			Examen text `json:"examen"`
		} `json:"packages"`
		Config struct {
			Reducers loosejson.List[text] `json:"epochs_reducer"`
		} `json:"config"`
	} `json:"eval"`
	Results struct {
		Scores   loosejson.List[figure] `json:"scores"`
		Headline *headline              `json:"headline"`
	} `json:"results"`

	scoring scoring
	scorers scorers
}

// sample is what reading needs of a sample. Its events, the bulk of a log, are skipped.
type sample struct {
	sampleName
	Input    jsontext.Value       `json:"input"`
	Choices  loosejson.List[text] `json:"choices"`
	Target   jsontext.Value       `json:"target"`
	Messages chat.Messages        `json:"messages"`
	Output   struct {
		Model   text `json:"model"`
		Choices loosejson.List[struct {
			StopReason text `json:"stop_reason"`
		}] `json:"choices"`
	} `json:"output"`
	Scores       jsontext.Value           `json:"scores"`
	Metadata     jsontext.Value           `json:"metadata"`
	ModelUsage   map[string]modelUsage    `json:"model_usage"`
	StartedAt    text                     `json:"started_at"`
	TotalTime    float64                  `json:"total_time"`
	Error        *evalError               `json:"error"`
	Invalidation *invalidation            `json:"invalidation"`
	ErrorRetries loosejson.List[struct{}] `json:"error_retries"`
	Limit        struct{ Type text }      `json:"limit"`
	Attachments  map[string]string        `json:"attachments"`
}

// invalidation is someone's word that a sample does not count. Inspect runs such a sample again.
type invalidation struct {
	Reason text `json:"reason"`
}

type evalError struct {
	Message       string `json:"message"`
	Traceback     string `json:"traceback"`
	TracebackANSI string `json:"traceback_ansi"`
}

type modelUsage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	Total      int64 `json:"total_tokens"`
	CacheWrite int64 `json:"input_tokens_cache_write,omitzero"`
	CacheRead  int64 `json:"input_tokens_cache_read,omitzero"`
	Reasoning  int64 `json:"reasoning_tokens,omitzero"`
}

// disjoint uses the total to tell how a provider counted, which has varied.
func (u modelUsage) disjoint() record.Usage {
	switch {
	case u.Total == u.Input+u.Output && u.Input >= u.CacheRead:
		u.Input -= u.CacheRead
	case u.Total == u.Input+u.Output+u.Reasoning:
		u.Output += u.Reasoning
	}
	return record.Usage{
		Input: u.Input, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Output: u.Output, Reasoning: u.Reasoning,
	}
}

// metadata is what examen adds to each sample that it exports.
type metadata struct {
	transcript.Facts
	// Arguments are each tool call's, as written: Inspect keeps only their parsed form.
	Arguments loosejson.List[string] `json:"tool_arguments,omitzero"`
}

func (s *sample) trial(h *header) (*record.Trial, error) {
	if s.ID == "" {
		return nil, errors.New("the sample has no id")
	}
	own := h.Eval.Packages.Examen != ""
	steps := s.Messages.Steps
	if len(steps) == 0 && !own {
		steps = s.inputSteps()
	}
	if err := s.resolveAttachments(steps); err != nil {
		return nil, err
	}
	if own {
		return s.ownTrial(steps)
	}

	facts := transcript.Facts{Model: h.Eval.Model, Dataset: h.Eval.Task, Item: s.ID}
	for i := range min(len(s.Choices), 26) {
		facts.Options = append(facts.Options, text(rune('A'+i)))
	}
	t, err := facts.Trial(steps)
	if err != nil {
		return nil, err
	}
	t.Repeat = max(s.Epoch, 1) - 1
	t.ID = fmt.Sprintf("%s_epoch_%d", s.ID, t.Repeat+1)
	t.ModelVersion, t.Usage = string(s.Output.Model), s.ModelUsage[t.Model].disjoint()
	t.Started, _ = time.Parse(time.RFC3339, string(s.StartedAt)) // older logs have none
	t.Duration, t.Retries = transcript.Duration(s.TotalTime), len(s.ErrorRetries)
	s.end(t)
	s.score(t, h)
	h.scorers.read(t, s.Scores)
	t.Columns = columns(s.Metadata)
	return t, nil
}

func (s *sample) ownTrial(steps []record.Step) (*record.Trial, error) {
	m, err := loosejson.Decode[metadata](s.Metadata)
	if err != nil {
		return nil, fmt.Errorf("metadata: %w", err)
	}
	for i := range steps {
		if steps[i].Kind == record.ToolCall && len(m.Arguments) > 0 {
			steps[i].Text, m.Arguments = m.Arguments[0], m.Arguments[1:]
		}
	}
	return m.Trial(steps)
}

// inputSteps stand in for the messages of a sample that failed before it had any.
func (s *sample) inputSteps() []record.Step {
	if messages, err := chat.Decode(s.Input); err == nil {
		return messages.Steps
	}
	return []record.Step{{Kind: record.User, Text: strings.Join(texts(s.Input), "\n")}}
}

// texts reads one text or a list of them.
func texts(raw jsontext.Value) []string {
	var list loosejson.List[text]
	if json.Unmarshal(raw, &list, loosejson.Options) != nil {
		list = make([]text, 1)
		_ = json.Unmarshal(raw, &list[0], loosejson.Options) // anything else is no text
	}
	all := make([]string, len(list))
	for i, one := range list {
		all[i] = one.Trimmed()
	}
	return all
}

// end says why the sample ended. Inspect scores only its first choice.
func (s *sample) end(t *record.Trial) {
	if s.Limit.Type != "" {
		t.Stop = string(s.Limit.Type) + " limit"
		t.Ending = record.EndingOfStop(t.Stop)
		return
	}
	var reason string
	if len(s.Output.Choices) > 0 {
		reason = string(s.Output.Choices[0].StopReason)
	}
	s.Messages.End(t, reason)
}

var attachmentLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:attachment|tc)://(\w+)`) })

func (s *sample) resolveAttachments(steps []record.Step) error {
	if len(s.Attachments) == 0 {
		return nil
	}
	room := maxSampleMB << 20
	for i, step := range steps {
		if !strings.Contains(step.Text, "attachment://") && !strings.Contains(step.Text, "tc://") {
			continue
		}
		steps[i].Text = attachmentLink().ReplaceAllStringFunc(step.Text, func(link string) string {
			_, hash, _ := strings.Cut(link, "://")
			content, ok := s.Attachments[hash]
			if room -= len(content); !ok || room < 0 {
				return link
			}
			if step.Kind == record.ToolCall { // the link stands inside a JSON string
				quoted, _ := jsontext.AppendQuote(nil, content)
				return string(quoted[1 : len(quoted)-1])
			}
			return content
		})
	}
	if room < 0 {
		return fmt.Errorf("with its attachments, larger than the limit of %d MB", maxSampleMB)
	}
	return nil
}
