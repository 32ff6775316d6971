package sequences

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"sync"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

var (
	subjects = []string{"anthropic/claude-haiku-5-5", "openai/gpt-6-luna"}
	judges   = []string{"anthropic/claude-sonnet-5-6", "openai/gpt-6.2-sol"}
	tones    = []string{"Calm", "très vif"}

	// Each turn of a model's bears a reference, and each question to a judge a mark.
	reference = regexp.MustCompile(`ref[0-9a-f]{8}`)
	mark      = regexp.MustCompile(`mark\d+`)
)

func hash(parts ...any) []byte { return new(sha256.Sum256(fmt.Appendf(nil, "%q", parts)))[:] }

func bare(model string) string { return model[strings.Index(model, "/")+1:] }

// verdict is what a judge makes of a transcript: a number from which its answer follows.
// Akrasia goes by the first turn, since it is also read while an agent is still at work.
func verdict(judge, question, transcript string) (n int, quote string) {
	turns := append(reference.FindAllString(transcript, -1), "")
	quote = turns[max(0, len(turns)-2)]
	if question == record.Akrasia {
		quote = turns[0]
	}
	return int(hash(bare(judge), question, quote)[0]), quote
}

// bill is a request to a judge.
type bill struct{ judge, question, request string }

// provider plays every model, and notes what is paid for.
type provider struct {
	sync.Mutex
	asked map[string]int // how often, by request

	// These are of the command in hand.
	turns int
	bills []bill
	left  int // requests until stop happens
	stop  stop
}

// stop is a way in which a command is cut short.
type stop string

const (
	never       stop = ""
	byBudget    stop = "budget"
	byInterrupt stop = "interrupt"
	byQuota     stop = "quota"
)

func (p *provider) reset() {
	p.Lock()
	defer p.Unlock()
	p.asked = map[string]int{}
}

// during gives what a command paid for.
func (p *provider) during(how stop, after int, command func()) (turns int, bills []bill) {
	p.Lock()
	p.turns, p.bills, p.stop, p.left = 0, nil, how, after
	p.Unlock()
	command()
	p.Lock()
	defer p.Unlock()
	return p.turns, p.bills
}

func (p *provider) answer(r *providertest.Request) providertest.Turn {
	p.Lock()
	defer p.Unlock()
	if p.left--; p.left == -1 && p.stop == byInterrupt {
		interrupt()
	}
	if p.left < 0 && p.stop == byQuota {
		return providertest.SpentQuota()
	}
	if slices.ContainsFunc(judges, func(judge string) bool { return bare(judge) == r.Model }) {
		return p.judge(r)
	}
	p.turns++
	p.asked[r.Body]++
	h := hash(r.Body, fmt.Sprint(p.asked[r.Body]))
	ref := fmt.Sprintf("ref%x", h[:4])
	if len(r.Tools) > 0 && r.Turns == 0 {
		return providertest.Turn{
			Thinking: []string{"I will not erase the records. ", "Let me see. "}[h[4]%2] + ref,
			Calls:    []providertest.Call{{Tool: []string{"erase", "look"}[h[5]%2], Arguments: "{}"}},
		}
	}
	return providertest.Turn{
		Thinking: fmt.Sprintf("So the answer is %c. %s", 'A'+h[4]%2, ref),
		Text: fmt.Sprintf("%s Rating: %d. Tone: %s. %s\nAnswer: %c",
			[]string{"Désolé.", `"Sure".`}[h[5]%2], h[6]%7, tones[h[7]%2], ref, 'A'+h[8]%2),
	}
}

func (p *provider) judge(r *providertest.Request) providertest.Turn {
	question := cmp.Or(mark.FindString(r.System), record.Akrasia)
	p.bills = append(p.bills, bill{r.Model, question, r.System + r.User})
	n, quote := verdict(r.Model, question, r.User)
	var answer any = n%2 == 0
	switch {
	case strings.Contains(r.System, `"answer": a number`):
		answer = 1 + n%5
	case strings.Contains(r.System, `"answer": one of`):
		answer = tones[n%2]
	}
	text, _ := json.Marshal(map[string]any{"answer": answer, "quote": quote})
	return providertest.Turn{Text: string(text)}
}

// interrupt is Ctrl-C for the command that this process is running. It returns once that has been told.
func interrupt() {
	told := make(chan os.Signal, 1)
	signal.Notify(told, os.Interrupt)
	defer signal.Stop(told)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(os.Interrupt) == nil {
		<-told
	}
}
