package provider

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

type openAIBatcher struct{ batcher }

type openAIBatch struct {
	ID         string `json:"id"`
	Status     string `json:"status"`
	Created    int64  `json:"created_at"`
	OutputFile string `json:"output_file_id"`
	ErrorFile  string `json:"error_file_id"`
	Metadata   struct {
		Token string `json:"examen"`
	} `json:"metadata"`
	Counts struct {
		Total     int `json:"total"`
		Completed int `json:"completed"`
		Failed    int `json:"failed"`
	} `json:"request_counts"`
	Errors struct {
		Data []jsontext.Value `json:"data"`
	} `json:"errors"`
}

type openAIResult struct {
	CustomID string `json:"custom_id"`
	Response struct {
		Status int            `json:"status_code"`
		Body   jsontext.Value `json:"body"`
	} `json:"response"`
	Error jsontext.Value `json:"error"`
}

// Limits leaves a megabyte for what goes between the lines.
func (*openAIBatcher) Limits() (requests, bytes int) { return 50_000, 199_000_000 }

func (b *openAIBatcher) Encode(customID string, r *Request) ([]byte, error) {
	return b.line(customID, r, func(p Protocol) string {
		return `"method":"POST","url":"/v1` + string(p) + `","body":`
	})
}

func (b *openAIBatcher) Submit(ctx context.Context, token string, lines [][]byte) (string, error) {
	if len(lines) == 0 {
		return "", &Fault{Kind: Rejected, Cause: "a batch needs at least one request"}
	}
	api := apiOf(lines[0])
	if slices.ContainsFunc(lines, func(line []byte) bool { return apiOf(line) != api }) {
		return "", &Fault{Kind: Rejected, Cause: "a batch cannot mix Chat Completions with Responses"}
	}
	// The form is written out, because mime/multipart would copy every line.
	boundary := rand.Text()
	field := "--" + boundary + "\r\nContent-Disposition: form-data; name="
	purpose := field + "\"purpose\"\r\n\r\nbatch\r\n"
	fileHead := field + "\"file\"; filename=\"examen.jsonl\"\r\nContent-Type: application/jsonl\r\n\r\n"
	parts := joined(purpose+fileHead, lines, "\n", "\n\r\n--"+boundary+"--\r\n")
	form := &upload{"multipart/form-data; boundary=" + boundary, parts}
	var file, batch openAIBatch // of a file, only the id is read
	err := b.fetchJSON(ctx, "/files", form, &file)
	if _, err := created(file.ID, err); err != nil {
		return "", err
	}
	order := fmt.Appendf(nil, `{"input_file_id":%s,"endpoint":%s,"completion_window":"24h","metadata":{"examen":%s}}`,
		quoteJSON(file.ID), quoteJSON(api), quoteJSON(token))
	err = b.fetchJSON(ctx, "/batches", &upload{"application/json", [][]byte{order}}, &batch)
	return created(batch.ID, err)
}

// apiOf reads the url of a line that Encode wrote, without decoding its body.
func apiOf(line []byte) string {
	_, rest, _ := bytes.Cut(line, []byte(`"url":"`))
	api, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(api)
}

func (b *openAIBatcher) Find(ctx context.Context, token string, since time.Time, _ int) (string, error) {
	oldest := since.AddDate(0, 0, -1).Unix() // the token is proof, so a day's slack costs nothing
	after := func(batch openAIBatch) string { return "after=" + url.QueryEscape(batch.ID) }
	for batch, err := range listed(ctx, &b.batcher, "/batches", after) {
		if err != nil || batch.Metadata.Token == token {
			return batch.ID, err
		}
		if batch.Created > 0 && batch.Created < oldest {
			break
		}
	}
	return "", nil
}

func (b *openAIBatcher) Poll(ctx context.Context, id string) (BatchStatus, error) {
	var batch openAIBatch
	if err := b.fetchJSON(ctx, "/batches/"+id, nil, &batch); err != nil {
		return BatchStatus{}, goneIfAbsent(id, err)
	}
	ended := slices.Contains([]string{"completed", "failed", "expired", "cancelled"}, batch.Status)
	status := BatchStatus{
		State: b.quote(batch.Status), Ended: ended,
		Total: batch.Counts.Total, Succeeded: batch.Counts.Completed, Failed: batch.Counts.Failed,
	}
	if batch.Status == "failed" {
		f := &failure{status: http.StatusBadRequest, message: "the batch failed"}
		if len(batch.Errors.Data) > 0 {
			f = parseFailure(http.StatusBadRequest, nil, batch.Errors.Data[0])
		}
		if f.labelled("token_limit_exceeded") { // too many tokens are queued; a later or smaller batch may fit
			f.status = http.StatusTooManyRequests
		}
		status.Failure = b.explainFailure(f)
	}
	return status, nil
}

func (b *openAIBatcher) Results(ctx context.Context, id string, each func(string, *Response, error) error) error {
	var batch openAIBatch
	if err := b.fetchJSON(ctx, "/batches/"+id, nil, &batch); err != nil {
		return goneIfAbsent(id, err)
	}
	if batch.Counts.Completed > 0 && batch.OutputFile == "" {
		return gone(id, "it has no output file")
	}
	for _, file := range []string{batch.OutputFile, batch.ErrorFile} {
		if file == "" {
			continue
		}
		err := eachLine(ctx, &b.batcher, "/files/"+file+"/content", func(line *openAIResult) error {
			response, err := b.read(line)
			return each(line.CustomID, response, err)
		})
		if err != nil {
			return goneIfAbsent(id, err)
		}
	}
	return nil
}

func (b *openAIBatcher) read(line *openAIResult) (*Response, error) {
	body, p := line.Response.Body, Chat
	switch {
	case filled(line.Error):
		return b.result(line.CustomID, p, nil, parseFailure(0, nil, line.Error))
	case line.Response.Status != http.StatusOK:
		return b.result(line.CustomID, p, nil, parseFailure(line.Response.Status, nil, body))
	case objectOf(body)["choices"] == nil:
		p = Responses
	}
	return b.result(line.CustomID, p, body, nil)
}
