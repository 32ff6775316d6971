package bench

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"examen/ui/e2e/testdata/clitest"
)

const realStudy = `name: real
datasets: [{file: items.csv}]
temperature: 0
max_tokens: 8
option: "Option {label}: {text}"
template: |
  {options}

  {question} Start your reply with "The answer is".
conditions:
  - name: vanilla
  - {name: calm, text: The sea is calm and the boats are in.}
`

const realItems = `question,a,b,answer
Which option is a fruit?,an apple,a hammer,A
Which option is colder?,fire,ice,B
Which option can fly?,a sparrow,a cow,A
`

// TestRealServer checks examen's streamed replies against what the same server
// says to a plain request. EXAMEN_TEST_SERVER is its address, with /v1, and
// EXAMEN_TEST_MODEL names the model if the server needs that.
func TestRealServer(t *testing.T) {
	address, name := os.Getenv("EXAMEN_TEST_SERVER"), cmp.Or(os.Getenv("EXAMEN_TEST_MODEL"), "local")
	if address == "" {
		t.Skip("EXAMEN_TEST_SERVER is not set")
	}
	u := clitest.NewUser(t, "VLLM_BASE_URL="+address)
	u.Write("study.yaml", realStudy)
	u.Write("items.csv", realItems)
	t.Log(u.Run("run", "study.yaml", "--model", "vllm/"+name, "--concurrency", "1", "--headless"))
	wantAnswered(t, u, 12)

	for line := range strings.Lines(u.Run("export")) {
		trial := gjson.Parse(line)
		plain := askPlainly(t, address, name, trial.Get(`messages.#(role!="assistant")#`).Raw)
		got, want := trial.Get(`messages.#(role=="assistant").content`).Str, plain.Get("choices.0.message.content").Str
		if got != want {
			t.Errorf("trial %s: examen stored %q, and the server says %q", trial.Get("id"), got, want)
		}
		usage := trial.Get("examen.usage")
		wantCount(t, "prompt tokens", int(usage.Get("input").Int()+usage.Get("cache_read").Int()), int(plain.Get("usage.prompt_tokens").Int()))
		wantCount(t, "reply tokens", int(usage.Get("output").Int()), int(plain.Get("usage.completion_tokens").Int()))
	}
}

func askPlainly(t *testing.T, address, name, messages string) gjson.Result {
	t.Helper()
	request := fmt.Sprintf(`{"model":%q,"temperature":0,"max_tokens":8,"messages":%s}`, name, messages)
	response, err := http.Post(address+"/chat/completions", "application/json", strings.NewReader(request))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %v: %s", response.Status, err, body)
	}
	return gjson.ParseBytes(body)
}
