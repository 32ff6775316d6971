package provider

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

const anthropicBatches = "/messages/batches"

type anthropicBatcher struct{ batcher }

type anthropicBatch struct {
	ID       string    `json:"id"`
	Status   string    `json:"processing_status"`
	Created  time.Time `json:"created_at"`
	Archived time.Time `json:"archived_at"`
	Counts   struct {
		Processing int `json:"processing"`
		Succeeded  int `json:"succeeded"`
		Errored    int `json:"errored"`
		Canceled   int `json:"canceled"`
		Expired    int `json:"expired"`
	} `json:"request_counts"`
}

func (b *anthropicBatch) status() BatchStatus {
	failed := b.Counts.Errored + b.Counts.Canceled + b.Counts.Expired
	return BatchStatus{
		State: b.Status, Ended: b.Status == "ended",
		Total: b.Counts.Processing + b.Counts.Succeeded + failed, Succeeded: b.Counts.Succeeded, Failed: failed,
	}
}

type anthropicResult struct {
	CustomID string `json:"custom_id"`
	Result   struct {
		Type    string         `json:"type"`
		Message jsontext.Value `json:"message"`
		Error   jsontext.Value `json:"error"`
	} `json:"result"`
}

// Limits leaves a megabyte for what goes between the lines.
func (*anthropicBatcher) Limits() (requests, bytes int) { return 100_000, 255_000_000 }

func (b *anthropicBatcher) Encode(customID string, r *Request) ([]byte, error) {
	return b.line(customID, r, func(Protocol) string { return `"params":` })
}

func (b *anthropicBatcher) Submit(ctx context.Context, _ string, lines [][]byte) (string, error) {
	var batch anthropicBatch
	body := &upload{"application/json", joined(`{"requests":[`, lines, ",", "]}")}
	err := b.fetchJSON(ctx, anthropicBatches, body, &batch)
	return created(batch.ID, err)
}

func (b *anthropicBatcher) Find(ctx context.Context, token string, since time.Time, count int) (string, error) {
	var undecided error
	var archived string // a batch that may be the one, though its custom ids are gone
	after := func(batch anthropicBatch) string { return "after_id=" + url.QueryEscape(batch.ID) }
	for batch, err := range listed(ctx, &b.batcher, anthropicBatches, after) {
		if err != nil {
			return "", err
		}
		if !batch.Created.IsZero() && batch.Created.Before(since.Add(-clockSlack)) {
			break
		}
		if batch.status().Total != count {
			continue
		}
		switch ours, err := b.holds(ctx, batch.ID, token); {
		case errors.Is(err, ErrUndecided):
			undecided = err
		case errors.Is(err, ErrBatchGone):
			archived = batch.ID
		case err != nil:
			return "", err
		case ours:
			return batch.ID, nil
		}
	}
	if undecided != nil {
		return "", undecided
	}
	return archived, nil
}

var errEnough = errors.New("one line is enough")

func (b *anthropicBatcher) holds(ctx context.Context, id, token string) (ours bool, err error) {
	status, err := b.Poll(ctx, id)
	if err != nil || !status.Ended {
		return false, cmp.Or(err, ErrUndecided)
	}
	err = b.Results(ctx, id, func(customID string, _ *Response, _ error) error {
		ours = strings.HasPrefix(customID, token)
		return errEnough
	})
	if errors.Is(err, errEnough) {
		return ours, nil
	}
	return false, err
}

func (b *anthropicBatcher) Poll(ctx context.Context, id string) (BatchStatus, error) {
	var batch anthropicBatch
	err := b.fetchJSON(ctx, anthropicBatches+"/"+id, nil, &batch)
	if err == nil && !batch.Archived.IsZero() {
		return batch.status(), gone(id, "they were archived on "+batch.Archived.Format(time.DateOnly))
	}
	return batch.status(), goneIfAbsent(id, err)
}

// Results ignores the batch's results_url, which could send the key elsewhere.
func (b *anthropicBatcher) Results(ctx context.Context, id string, each func(string, *Response, error) error) error {
	err := eachLine(ctx, &b.batcher, anthropicBatches+"/"+id+"/results", func(line *anthropicResult) error {
		var failed error
		switch line.Result.Type {
		case "succeeded":
		case "errored":
			failed = parseFailure(0, nil, line.Result.Error)
		default:
			failed = notRun(b.quote(line.Result.Type))
		}
		response, err := b.result(line.CustomID, Messages, line.Result.Message, failed)
		return each(line.CustomID, response, err)
	})
	return goneIfAbsent(id, err)
}
