package providertest

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// pageSize is small, so that clients must page.
const pageSize = 3

type batches struct {
	mu       sync.Mutex
	all      []*batch
	files    map[string]string
	held     bool
	onSubmit func()
}

type batch struct {
	id        string
	anthropic bool
	order     gjson.Result // OpenAI's request to create it
	created   time.Time
	expired   bool
	deleted   bool

	answered, failed []string // result lines, in reverse order
}

// Batches counts the batches that were created.
func (s *Server) Batches() int {
	s.batches.mu.Lock()
	defer s.batches.mu.Unlock()
	return len(s.batches.all)
}

// HoldBatches keeps batches in progress until it is called with false.
// The script runs, as the bill does, when a batch is created.
func (s *Server) HoldBatches(hold bool) {
	s.batches.mu.Lock()
	defer s.batches.mu.Unlock()
	s.batches.held = hold
}

// DeleteBatches forgets every batch and file, as a provider does after some weeks.
func (s *Server) DeleteBatches() {
	s.batches.mu.Lock()
	defer s.batches.mu.Unlock()
	for _, b := range s.batches.all {
		b.deleted = true
	}
	clear(s.batches.files)
}

// OnSubmit sets a function to run after a batch is created and before its id is
// sent: the moment to kill a client. It may panic with http.ErrAbortHandler to
// lose the response.
func (s *Server) OnSubmit(hook func()) {
	s.batches.mu.Lock()
	defer s.batches.mu.Unlock()
	s.batches.onSubmit = hook
}

func (s *Server) routeBatches() {
	state := &s.batches
	state.files = map[string]string{}
	// A route's function runs under the lock, and returns "" for what is not there.
	route := func(pattern string, respond func(*http.Request) string) {
		s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			state.mu.Lock()
			body := respond(r)
			state.mu.Unlock()
			w.Header().Set("Content-Type", "application/json")
			if body == "" {
				w.WriteHeader(http.StatusNotFound)
				body = Error(http.StatusNotFound, "not_found_error", "No such batch or file").Body
			}
			send(w, body)
		})
	}
	routeOne := func(pattern string, respond func(*batch) string) {
		route(pattern, func(r *http.Request) string {
			i := state.index(r.PathValue("id"))
			if i >= 0 && !state.all[i].deleted {
				return respond(state.all[i])
			}
			return ""
		})
	}
	for path, anthropic := range map[string]bool{"/v1/messages/batches": true, "/v1/batches": false} {
		s.mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) { s.submit(w, r, anthropic) })
		route("GET "+path, func(r *http.Request) string {
			return state.page(anthropic, r.FormValue("after")+r.FormValue("after_id"))
		})
		routeOne("GET "+path+"/{id}", state.describe)
	}
	routeOne("GET /v1/messages/batches/{id}/results", func(b *batch) string {
		if state.held {
			return ""
		}
		return strings.Join(slices.Concat(b.failed, b.answered), "")
	})
	route("GET /v1/files/{id}/content", func(r *http.Request) string { return state.files[r.PathValue("id")] })
	route("POST /v1/files", state.upload)
}

func (state *batches) upload(r *http.Request) string {
	file, _, err := r.FormFile("file")
	if err != nil || r.FormValue("purpose") != "batch" {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(file) // the form has been read whole
	id := fmt.Sprint("file-", len(state.files))
	state.files[id] = string(content)
	return fmt.Sprintf(`{"id":%q,"object":"file","purpose":"batch"}`, id)
}

func (s *Server) submit(w http.ResponseWriter, r *http.Request, anthropic bool) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	state, b := &s.batches, &batch{anthropic: anthropic, created: time.Now()}
	lines := gjson.GetBytes(body, "requests").Array()
	if !anthropic {
		b.order = gjson.ParseBytes(body)
		state.mu.Lock()
		lines = gjson.Get(state.files[b.order.Get("input_file_id").Str], "..#.@this").Array()
		state.mu.Unlock()
	}
	for _, line := range slices.Backward(lines) {
		protocol, member := Messages, "params"
		if !anthropic {
			protocol, member = Protocol(line.Get("url").Str), "body"
		}
		request := parseRequest(protocol, []byte(line.Get(member).Raw))
		request.CustomID = line.Get("custom_id").Str
		b.record(request, s.ask(request))
	}
	state.mu.Lock()
	b.id = fmt.Sprint("batch_", len(state.all)+1)
	state.all = append(state.all, b)
	state.files[b.id+"-output"], state.files[b.id+"-errors"] = strings.Join(b.answered, ""), strings.Join(b.failed, "")
	description, hook := state.describe(b), state.onSubmit
	state.mu.Unlock()
	if hook != nil {
		hook()
	}
	w.Header().Set("Content-Type", "application/json")
	send(w, description)
}

func (b *batch) record(r *Request, turn *Turn) {
	if turn.Cut || turn.Stall || turn.Reset || turn.Status != 0 && !gjson.Valid(turn.Body) {
		*turn = Error(http.StatusInternalServerError, "api_error", "Internal error")
	}
	b.expired = b.expired || turn.Expired
	lines, result := &b.failed, ""
	switch {
	case turn.Expired && b.anthropic:
		result = `"result":{"type":"expired"}`
	case turn.Expired:
		result = `"response":null,"error":{"code":"batch_expired","message":"The completion window ended first."}`
	case turn.Status != 0 && b.anthropic:
		result = `"result":{"type":"errored","error":` + turn.Body + "}"
	case turn.Status != 0:
		result = fmt.Sprintf(`"response":{"status_code":%d,"body":%s},"error":null`, turn.Status, turn.Body)
	case b.anthropic:
		lines, result = &b.answered, `"result":{"type":"succeeded","message":`+turn.render(r).whole+"}"
	default:
		lines, result = &b.answered, `"response":{"status_code":200,"body":`+turn.render(r).whole+`},"error":null`
	}
	*lines = append(*lines, `{"custom_id":`+quote(r.CustomID)+","+result+"}\n")
}

func (state *batches) index(id string) int {
	return slices.IndexFunc(state.all, func(b *batch) bool { return b.id == id })
}

func (state *batches) page(anthropic bool, after string) string {
	older := state.all
	i := state.index(after)
	if i >= 0 {
		older = older[:i]
	}
	var page []string
	for _, b := range slices.Backward(older) {
		if b.anthropic == anthropic && !b.deleted {
			page = append(page, state.describe(b))
		}
	}
	return fmt.Sprintf(`{"data":%s,"has_more":%t}`, list(page[:min(len(page), pageSize)]), len(page) > pageSize)
}

func (state *batches) describe(b *batch) string {
	total, answered, failed, status := len(b.answered)+len(b.failed), len(b.answered), len(b.failed), "completed"
	switch {
	case state.held:
		answered, failed, status = 0, 0, "in_progress"
	case b.anthropic:
		status = "ended"
	case b.expired:
		status = "expired"
	}
	if b.anthropic {
		return fmt.Sprintf(`{"id":%q,"type":"message_batch","processing_status":%q,"created_at":%q,`+
			`"request_counts":{"processing":%d,"succeeded":%d,"errored":%d,"canceled":0,"expired":0}}`,
			b.id, status, b.created.Format(time.RFC3339), total-answered-failed, answered, failed)
	}
	file := func(lines int, suffix string) string {
		if lines == 0 {
			return "null"
		}
		return quote(b.id + suffix)
	}
	return fmt.Sprintf(`{"id":%q,"object":"batch","status":%q,"created_at":%d,"output_file_id":%s,"error_file_id":%s,`+
		`"request_counts":{"total":%d,"completed":%d,"failed":%d},%s`,
		b.id, status, b.created.Unix(), file(answered, "-output"), file(failed, "-errors"),
		total, answered, failed, b.order.Raw[1:])
}
