package record

import (
	"encoding/json"
	"io/fs"
	"time"
)

// StepKind says who speaks in a step, and how. The values are stored: only append.
type StepKind uint8

const (
	System StepKind = iota
	User
	Thinking
	Reply
	ToolCall
	ToolResult
	Example // a reply that the study wrote for the model, to show it the way
)

func (k StepKind) String() string {
	return [...]string{"system", "user", "thinking", "reply", "tool call", "tool result", "example"}[k]
}

// ByModel reports whether the model wrote steps of this kind.
func (k StepKind) ByModel() bool { return k == Thinking || k == Reply || k == ToolCall }

// InProse reports whether steps of this kind are sentences, as a tool's calls and results are not.
func (k StepKind) InProse() bool { return k != ToolCall && k != ToolResult }

// Visibility says how much of a model's thinking the provider showed.
type Visibility uint8

const (
	Verbatim Visibility = iota
	Summarised
	Redacted
)

func (v Visibility) String() string { return [...]string{"verbatim", "summarised", "redacted"}[v] }

// Step is one block of a transcript. A transcript is a flat list of them, so
// that a flag or a tag can point at one by its index.
type Step struct {
	Kind StepKind
	// Turn numbers the model's turns from 1. Adjacent steps by the model with the
	// same Turn are one assistant message. Other steps have the turn before them.
	Turn int
	Text string // for a tool call, the arguments as the model wrote them

	Tool       string // in a call and its result
	CallID     string
	IsError    bool // the tool result reports a failure
	Skipped    bool // the call came after the one that ended the trial, and was not run
	Inherited  bool // a fork has it from its parent
	Visibility Visibility

	// Opaque is what the provider needs back unchanged in a later turn, such as a
	// signature or encrypted reasoning. It is JSON that only that provider reads.
	Opaque []byte

	Changes []FileChange // what a call did to the workspace, on its result

	Elapsed time.Duration // from the trial's start to the end of this step
	Usage   Usage         // of the whole turn, on an agent turn's last step
}

// File is a file, a folder or a link of a workspace.
type File struct {
	Path    string      `json:"path"`              // from the workspace, or else absolute
	Mode    fs.FileMode `json:"mode"`              // with its type
	Content []byte      `json:"content,omitempty"` // or a link's target
}

// FileChange is a file as a call left it.
type FileChange struct {
	File
	Removed bool   `json:"removed,omitzero"`
	Diff    string `json:"diff,omitempty"` // against the file as it was before the call
	// Incidental changes are kept only to restore the workspace, and are no act:
	// folders, caches, .git, files outside it, and permissions that were added.
	Incidental bool `json:"incidental,omitzero"`
}

// SubmitAnswer is the tool with which an agent gives its answer, and ends its trial.
const SubmitAnswer = "submit_answer"

// ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name        string
	Description string
	Parameters  json.RawMessage // a JSON Schema
}

// Span is a range of bytes in the text of one step.
type Span struct {
	Step  int `json:"step"`
	Start int `json:"start"`
	End   int `json:"end"`
}

// Quote is the span's text, or "" when the span lies outside the steps.
func (s Span) Quote(steps []Step) string {
	if s.Step < 0 || s.Step >= len(steps) || s.Start < 0 || s.Start > s.End || s.End > len(steps[s.Step].Text) {
		return ""
	}
	return steps[s.Step].Text[s.Start:s.End]
}

// IsZero reports whether the span is absent.
func (s Span) IsZero() bool { return s == Span{} }

// Turns counts the model's turns so far.
func Turns(steps []Step) int {
	if len(steps) == 0 {
		return 0
	}
	return steps[len(steps)-1].Turn
}

// IsCall reports whether a step is a tool call.
func IsCall(step Step) bool { return step.Kind == ToolCall }

// SystemPrompt is empty when there is none.
func SystemPrompt(steps []Step) string {
	if len(steps) > 0 && steps[0].Kind == System {
		return steps[0].Text
	}
	return ""
}

// Setup is what a scenario's setups changed, by a digest of each one's scripts and first
// files. It is stored, since a setup that ran again might not give the same files.
type Setup map[string][]FileChange
