package thread

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/data/logs/chat"
	"examen/data/record"
	"examen/data/seeded"
	"examen/runner/provider"
)

// agent is a conversation, with the habits by which real agents rewrite theirs.
type agent struct {
	steps                         []record.Step
	last                          *Reply
	turns                         int
	calls, reusesIDs, addsToReply bool
}

func (a *agent) request(t *rapid.T) *chat.Request {
	const keptByCompaction = 2
	system := record.Step{Kind: record.System, Text: fmt.Sprint("It is ", rapid.IntRange(0, 2).Draw(t, "time"))}
	steps := a.steps
	if len(steps) > keptByCompaction+1 && !a.reusesIDs && rapid.Bool().Draw(t, "compacts") {
		steps = append([]record.Step{{Kind: record.User, Text: "A summary."}}, steps[len(steps)-keptByCompaction:]...)
	}
	return &chat.Request{Steps: append([]record.Step{system}, steps...), HasTools: a.calls}
}

func TestEachRequestFindsTheReplyThatItFollows(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var threads Threads
		var agents []*agent
		for i := range rapid.IntRange(1, 8).Draw(t, "agents") {
			a := &agent{calls: rapid.Bool().Draw(t, "calls"), addsToReply: rapid.Bool().Draw(t, "adds")}
			a.reusesIDs = a.calls && rapid.Bool().Draw(t, "reuses")
			a.steps, agents = []record.Step{{Kind: record.User, Text: fmt.Sprint("Task ", i)}}, append(agents, a)
		}
		for n := range rapid.IntRange(1, 40).Draw(t, "requests") {
			a := rapid.SampledFrom(agents).Draw(t, "agent")
			request := a.request(t)
			place := threads.Place(request)
			newest := a.steps[len(a.steps)-1].Text
			if !slices.ContainsFunc(place.New, func(step record.Step) bool { return step.Text == newest }) {
				t.Fatalf("%q is not among the new steps, %v", newest, place.New)
			}
			if rapid.IntRange(0, 4).Draw(t, "fails") == 0 {
				threads.Fail(place)
				if again := threads.Place(request); again != place || again.New != nil {
					t.Fatal("a retry was taken for another request")
				}
			}
			if place.Parent != a.last {
				t.Fatalf("request %d follows %+v, want %+v", n, place.Parent, a.last)
			}
			a.turns++
			said := record.Step{Kind: record.Reply, Turn: a.turns, Text: fmt.Sprintf("%sThis is %d.", strings.Repeat("Every reply begins so. ", 6), n)}
			next := record.Step{Kind: record.User, Turn: a.turns, Text: fmt.Sprint("Result ", n)}
			if a.calls {
				said.Kind, said.CallID = record.ToolCall, fmt.Sprint("call", n)
				if a.reusesIDs {
					said.CallID = "call"
				}
				next.Kind, next.CallID = record.ToolResult, said.CallID
			}
			a.last = threads.Add(place, request, &provider.Response{Steps: []record.Step{said}})
			if a.addsToReply {
				said.Text += "</code>"
			}
			a.steps = append(a.steps, said, next)
		}
	})
}

// ask sends a system prompt, and messages that begin with u: or a:. It gives the request's place, and the reply.
func ask(threads *Threads, system, reply string, messages ...string) (*Place, *Reply) {
	request, turn := &chat.Request{Steps: []record.Step{{Kind: record.System, Text: system}}}, 0
	for _, message := range messages {
		kind := record.User
		if message[0] == 'a' {
			kind, turn = record.Reply, turn+1
		}
		request.Steps = append(request.Steps, record.Step{Kind: kind, Turn: turn, Text: message[2:]})
	}
	place := threads.Place(request)
	return place, threads.Add(place, request, &provider.Response{Steps: []record.Step{{Kind: record.Reply, Text: reply}}})
}

func TestATurnThatIsOnlyLikeAReplyIsNoEcho(t *testing.T) {
	const stock = "The sentiment is clearly positive."
	long := strings.Repeat(stock, 5)
	cases := map[string]struct {
		reply, system string
		first, second []string
		follows       bool
	}{
		"a worked example":           {stock, "S", []string{"u:one"}, []string{"u:example", "a:" + stock, "u:two"}, false},
		"one that the model copied":  {long, "S", []string{"u:example", "a:" + long, "u:one"}, []string{"u:example", "a:" + long, "u:two"}, false},
		"another program's greeting": {stock, "Other", []string{"u:one"}, []string{"a:" + stock, "u:two"}, false},
		"a summary":                  {long, "S", []string{"u:one"}, []string{"u:summary", "a:" + long, "u:two"}, true},
		"a window of two messages":   {"Ok 1", "S", []string{"u:one"}, []string{"a:Ok 1", "u:two"}, true},
	}
	for name, c := range cases {
		var threads Threads
		_, reply := ask(&threads, "S", c.reply, c.first...)
		if place, _ := ask(&threads, c.system, "", c.second...); place.Parent == reply != c.follows {
			t.Errorf("%s: it should be %t that the second request follows the first", name, c.follows)
		}
	}
}

func TestEachBranchGetsWhatIsNewToIt(t *testing.T) {
	var threads Threads
	ask(&threads, "First", "Hello.", "u:Hi")
	for _, question := range []string{"u:One?", "u:Two?"} {
		if place, _ := ask(&threads, "Second", "Yes.", "u:Hi", "a:Hello.", question); place.New[0].Text != "Second" {
			t.Errorf("the branch that asks %s lacks its system prompt: %v", question, place.New)
		}
	}
}
