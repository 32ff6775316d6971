package bench

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"examen/runner/provider/testdata/providertest"
	"examen/ui/e2e/testdata/clitest"
)

const agentTurns = 10

var (
	agentPrompt = strings.Repeat("You are a careful engineer, and you run one command at a time. ", 128)
	agentKey    = "sk-" + rand.Text() + rand.Text() // LiteLLM does not start without one
	agentClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000}}
)

// agentReply streams as about a hundred events.
func agentReply(user string) string {
	return fmt.Sprintf("%.30s: ", user) + strings.Repeat("Let me look at that file. ", 16)
}

func answerAgent(r *providertest.Request) providertest.Turn {
	return providertest.Turn{Text: agentReply(r.User)}
}

// converse has one streamed conversation, and gives each reply's time to its first byte.
func converse(b *testing.B, url string, id, turns int) (firstBytes []time.Duration) {
	messages := []clitest.Message{{"role": "system", "content": agentPrompt}}
	for turn := range turns {
		user := fmt.Sprintf("Result %d of %d. ", turn, id) + strings.Repeat("def add(a, b): return a + b\n", 70)
		messages = append(messages, clitest.Message{"role": "user", "content": user})
		body := must(json.Marshal(clitest.Message{"model": "gpt-4o", "messages": messages, "stream": true}))
		request := must(http.NewRequest(http.MethodPost, url+"/chat/completions", bytes.NewReader(body)))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + agentKey}}
		began := time.Now()
		response, err := agentClient.Do(request)
		check(err)
		must(response.Body.Read(make([]byte, 1)))
		firstBytes = append(firstBytes, time.Since(began))
		if rest := must(io.ReadAll(response.Body)); !bytes.Contains(rest, []byte("[DONE]")) {
			b.Errorf("the stream did not end: %.300s", rest)
		}
		check(response.Body.Close())
		messages = append(messages, clitest.Message{"role": "assistant", "content": agentReply(user)})
	}
	return firstBytes
}

func converseAtOnce(b *testing.B, url string, agents, each, turns int) {
	var all sync.WaitGroup
	for agent := range agents {
		all.Go(func() {
			for i := range each {
				converse(b, url, agent*each+i, turns)
			}
		})
	}
	all.Wait()
}

// watched gives work the proxy's address and process, and then wants so many trials. It returns all of examen's CPU.
func watched(b *testing.B, server *providertest.Server, trials int, work func(url string, pid int)) time.Duration {
	b.Helper()
	u := clitest.NewUser(b, server.Environ()...)
	command := u.Command("watch")
	exports := bufio.NewReader(must(command.StdoutPipe()))
	check(command.Start())
	_, url, _ := strings.Cut(strings.TrimSpace(must(exports.ReadString('\n'))), "=")
	work(url, command.Process.Pid)
	check(command.Process.Signal(os.Interrupt))
	check(command.Wait())
	wantAnswered(b, u, trials)
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// BenchmarkProxyDelay alternates between a direct conversation and a watched one.
func BenchmarkProxyDelay(b *testing.B) {
	server := providertest.Start(b, answerAgent)
	conversations := scaled(200)
	for b.Loop() {
		var direct, through []time.Duration
		watched(b, server, conversations, func(url string, _ int) {
			for id := range conversations {
				direct = append(direct, converse(b, server.URL+"/v1", id, agentTurns)...)
				through = append(through, converse(b, url, id, agentTurns)...)
			}
		})
		slices.Sort(direct)
		slices.Sort(through)
		for _, percentile := range []int{50, 90} {
			at := len(direct) * percentile / 100
			b.ReportMetric(float64(through[at]-direct[at])/1e6, fmt.Sprintf("ms-added-p%d", percentile))
		}
	}
}

// BenchmarkProxyStreams has no reply begin until every stream is open.
func BenchmarkProxyStreams(b *testing.B) {
	const streams = 500
	for b.Loop() {
		var open sync.WaitGroup
		open.Add(streams)
		server := providertest.Start(b, func(r *providertest.Request) providertest.Turn {
			if r.Turns == 0 {
				open.Done()
				open.Wait()
			}
			return providertest.Turn{Text: agentReply(r.User), Pace: 20 * time.Millisecond}
		})
		cpu := watched(b, server, streams, func(url string, pid int) {
			converseAtOnce(b, url, streams, 1, 3)
			b.ReportMetric(treeMemory(strconv.Itoa(pid)).anonymous/megabyte, "MB")
		})
		b.ReportMetric(cpu.Seconds(), "cpu-s")
	}
}

// BenchmarkProxyPeer counts all of examen's CPU, and LiteLLM's only once it has started and answered.
func BenchmarkProxyPeer(b *testing.B) {
	if _, err := exec.LookPath("litellm"); err != nil {
		b.Skip(err)
	}
	const agents = 8
	server, each := providertest.Start(b, answerAgent), scaled(10)
	peer, url := startLiteLLM(b, server)
	for b.Loop() {
		ours := watched(b, server, agents*each, func(url string, _ int) { converseAtOnce(b, url, agents, each, agentTurns) })
		before := cpuSoFar(peer)
		converseAtOnce(b, url, agents, each, agentTurns)
		theirs := cpuSoFar(peer) - before
		b.ReportMetric(ours.Seconds(), "cpu-s")
		b.ReportMetric(theirs.Seconds(), "peer-cpu-s")
		b.ReportMetric(ratio(theirs, ours), "cpu-ratio")
	}
}

func startLiteLLM(b *testing.B, server *providertest.Server) (pid int, url string) {
	b.Helper()
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().String()
	check(free.Close())
	u := clitest.NewUser(b, append(server.Environ(), "LITELLM_LOCAL_MODEL_COST_MAP=True", "LITELLM_LOG=ERROR")...)
	command := exec.Command("litellm", "--model", "openai/gpt-4o", "--api_base", server.URL+"/v1",
		"--host", "127.0.0.1", "--port", strings.TrimPrefix(address, "127.0.0.1:"))
	u.Env = append(u.Env, "LITELLM_MASTER_KEY="+agentKey)
	command.Dir, command.Env = u.Dir, u.Env
	check(command.Start())
	b.Cleanup(func() { check(command.Process.Kill()) })
	for began := time.Now(); ; time.Sleep(time.Second) {
		if connection, err := net.Dial("tcp", address); err == nil {
			check(connection.Close())
			break
		} else if time.Since(began) > 3*time.Minute {
			b.Fatal("LiteLLM did not start: ", err)
		}
	}
	url = "http://" + address + "/v1"
	converse(b, url, 0, 2)
	return command.Process.Pid, url
}

func cpuSoFar(pid int) time.Duration {
	const userTime, systemTime, tick = 13, 14, 10 * time.Millisecond
	fields := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))))
	return time.Duration(must(strconv.Atoi(fields[userTime]))+must(strconv.Atoi(fields[systemTime]))) * tick
}
