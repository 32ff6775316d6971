package chat

import (
	"reflect"
	"testing"

	"examen/data/record"
)

func TestAddedMessagesReadAsDecodedOnesDo(t *testing.T) {
	decoded, err := Decode([]byte(`[{"role": "assistant", "tool_calls": [{"id": "7", "function": {"name": "f"}}]},
		{"role": "tool", "tool_call_id": "7", "content": "ok"}]`))
	if err != nil {
		t.Fatal(err)
	}
	var added Messages
	for _, message := range []Message{
		{Role: "assistant", ToolCalls: []ToolCall{{ID: "7", Name: "f"}}},
		{Role: "tool", ToolCallID: "7", Content: Content{Steps: []record.Step{{Kind: record.Reply, Text: "ok"}}}},
	} {
		if err := added.Add(message); err != nil {
			t.Fatal(err)
		}
	}
	want := []record.Step{
		{Kind: record.ToolCall, Turn: 1, Tool: "f", CallID: "7"},
		{Kind: record.ToolResult, Turn: 1, Tool: "f", CallID: "7", Text: "ok"},
	}
	if !reflect.DeepEqual(decoded.Steps, want) || !reflect.DeepEqual(added.Steps, want) {
		t.Errorf("decoded %+v, added %+v", decoded.Steps, added.Steps)
	}
}
