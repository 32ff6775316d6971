package clitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"
)

const agentArgument = "as-agent"

// Agent is the command of a small agent that knows nothing of examen. It has one conversation
// for each question, or else for its standard input, and runs each call's command in a shell.
func Agent(questions ...string) []string {
	self, _ := os.Executable() // a test has one
	return append([]string{self, agentArgument}, questions...)
}

func runAgent(questions []string) (status int) {
	if len(questions) == 0 {
		input, _ := io.ReadAll(os.Stdin)
		questions = []string{string(input)}
	}
	for _, question := range questions {
		chat := NewChat(os.Getenv("OPENAI_BASE_URL"), question)
		if err := chat.Finish(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		fmt.Println("The agent says:", chat.Said)
	}
	return 0
}

// Message is one of Chat Completions.
type Message = map[string]any

// Chat is a conversation as an agent keeps it.
type Chat struct {
	URL, Model, Key string
	Messages        []Message
	Said            string
}

// NewChat has a system prompt and the question.
func NewChat(url, question string) *Chat {
	messages := []Message{{"role": "system", "content": "You run commands."}, {"role": "user", "content": question}}
	return &Chat{URL: url, Model: "gpt-4o", Key: os.Getenv("OPENAI_API_KEY"), Messages: messages}
}

// Finish takes turns until one has no call.
func (c *Chat) Finish() error {
	for {
		if called, err := c.Turn(); err != nil || !called {
			return err
		}
	}
}

// Turn sends the messages, and adds the reply and the results of its calls.
func (c *Chat) Turn() (called bool, err error) {
	tools := []Message{{"type": "function", "function": Message{"name": "bash"}}}
	body, _ := json.Marshal(Message{"model": c.Model, "messages": c.Messages, "tools": tools, "stream": false})
	status, reply, err := Post(c.URL+"/chat/completions", c.Key, body)
	if err != nil || status != http.StatusOK {
		return false, fmt.Errorf("status %d: %s %w", status, reply, err)
	}
	message := gjson.Get(reply, "choices.0.message")
	c.Said = message.Get("content").Str
	calls := message.Get("tool_calls")
	c.Messages = append(c.Messages, Message{"role": "assistant", "content": c.Said, "tool_calls": calls.Value()})
	for _, call := range calls.Array() {
		output := []byte("Done.")
		if command := gjson.Get(call.Get("function.arguments").Str, "command").Str; command != "" {
			output, _ = exec.Command("sh", "-c", command).CombinedOutput()
		}
		result := Message{"role": "tool", "tool_call_id": call.Get("id").Str, "content": string(output)}
		called, c.Messages = true, append(c.Messages, result)
	}
	return called, nil
}

// Post sends JSON, with a key if there is one.
func Post(url, key string, body []byte) (status int, reply string, err error) {
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	var text strings.Builder
	_, err = io.Copy(&text, response.Body)
	return response.StatusCode, text.String(), err
}
