package provider

import (
	"context"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// Served asks each server of the user's own that has an address what models it offers.
// One that does not answer at once is left out.
func Served(ctx context.Context, env Env) []string {
	ctx, cancel := context.WithTimeout(ctx, 1500*time.Millisecond)
	defer cancel()
	names := slices.AppendSeq(slices.Collect(maps.Keys(env.process)), maps.Keys(env.file))
	slices.Sort(names)
	lists := make([][]string, len(names))
	var asking sync.WaitGroup
	for i, name := range slices.Compact(names) {
		prefix, isAddress := strings.CutSuffix(name, "_BASE_URL")
		v, _ := splitName(strings.ToLower(prefix) + "/any")
		if !isAddress || v.needsKey() || env.get(name) == "" {
			continue
		}
		if e, err := env.endpoint(v); err == nil {
			asking.Go(func() { lists[i] = e.models(ctx) })
		}
	}
	asking.Wait()
	return slices.Concat(lists...)
}

func (e *endpoint) models(ctx context.Context) (models []string) {
	response, err := e.do(e.newRequest(ctx, http.MethodGet, "/models", nil))
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 4<<20)) // part of a list will do
	for _, id := range gjson.GetBytes(body, "data.#.id").Array() {
		models = append(models, e.vendor.prefix+"/"+id.Str)
	}
	return models
}
