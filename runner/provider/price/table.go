package price

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"examen/data/record"
	"examen/data/textfile"
	"examen/data/yamlfile"
	"examen/runner/provider"
)

// Where users put their own prices.
const (
	FileName = "examen-prices.yaml"
	Variable = "EXAMEN_PRICES"
)

//go:embed prices.yaml
var builtIn string

// Table holds the prices that are known.
type Table struct {
	Date   string                  // of the built-in prices
	Local  func(model string) bool // if set, names more models that are free unless listed
	prices map[string]Price
}

type priceFile struct {
	Date   string           `yaml:"date"`
	Models map[string]entry `yaml:"models"`
}

type entry struct {
	Input           *float64 `yaml:"input"`
	Output          *float64 `yaml:"output"`
	CacheRead       *float64 `yaml:"cache_read"`
	CacheWrite      *float64 `yaml:"cache_write"`
	MinCached       uint     `yaml:"min_cached"`
	Batch           *float64 `yaml:"batch"`
	BatchCacheWrite *float64 `yaml:"batch_cache_write"`
	LongPrompt      uint     `yaml:"long_prompt"`
	LongFactor      *float64 `yaml:"long_factor"`
}

var builtInTable = sync.OnceValues(func() (table Table, err error) {
	table.prices = map[string]Price{}
	table.Date, err = table.add("built-in prices", builtIn)
	return table, err
})

// Load reads the built-in prices, and over them the file that EXAMEN_PRICES
// names, or else dir's examen-prices.yaml if there is one.
func Load(dir string) (*Table, error) {
	base, err := builtInTable()
	if err != nil {
		return nil, err
	}
	table := &Table{prices: maps.Clone(base.prices), Date: base.Date}
	named := os.Getenv(Variable)
	path := cmp.Or(named, filepath.Join(dir, FileName))
	text, err := textfile.Read(path, yamlfile.MaxMB)
	if named == "" && errors.Is(err, fs.ErrNotExist) {
		return table, nil
	}
	if err == nil {
		_, err = table.add(path, text)
	}
	if err != nil {
		return nil, err
	}
	return table, nil
}

func (t *Table) add(name, text string) (date string, err error) {
	var file priceFile
	doc, err := yamlfile.Decode(name, text, &file)
	if err != nil {
		return "", err
	}
	for _, model := range slices.Sorted(maps.Keys(file.Models)) {
		price, err := file.Models[model].price()
		if !strings.Contains(model, "/") {
			err = errors.New("a model is written provider/name")
		}
		if err != nil {
			return "", doc.Errorf("models.'"+model+"'", "%s: %w", model, err)
		}
		price.Date = file.Date
		t.prices[model] = price
	}
	return file.Date, nil
}

func (e entry) price() (Price, error) {
	if e.Input == nil || e.Output == nil {
		return Price{}, errors.New("needs both input and output, in dollars per million tokens")
	}
	var err error
	figure := func(given *float64, otherwise float64) float64 {
		if given == nil {
			return otherwise
		}
		if *given < 0 || math.IsNaN(*given) || math.IsInf(*given, 0) {
			err = errors.New("each figure must be a number, 0 or more")
		}
		return *given
	}
	price := Price{
		Input: figure(e.Input, 0), Output: figure(e.Output, 0),
		CacheRead: figure(e.CacheRead, *e.Input), CacheWrite: figure(e.CacheWrite, *e.Input),
		MinCached: int64(e.MinCached), batchFactor: figure(e.Batch, 0.5),
		longPrompt: int64(e.LongPrompt), longFactor: figure(e.LongFactor, 1),
	}
	price.batchCacheWrite = figure(e.BatchCacheWrite, price.CacheWrite)
	return price, err
}

var snapshotDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-(\d{4}-?\d\d-?\d\d|latest)$`) })

// Lookup finds a model's price. A model that has none of its own costs what its
// name does without a date or "-latest", and through OpenRouter what its maker charges.
func (t *Table) Lookup(model string) (Price, bool) {
	if record.Simulated(model) {
		return Price{}, true
	}
	for _, name := range listedNames(model) {
		if price, ok := t.prices[name]; ok {
			return price, true
		}
		if price, ok := t.prices[snapshotDate().ReplaceAllString(name, "")]; ok {
			return price, true
		}
	}
	return Price{}, !provider.Hosted(model) || t.Local != nil && t.Local(model)
}

// ForBudget is a model's price, or else the assumed one.
func (t *Table) ForBudget(model string) Price {
	if price, known := t.Lookup(model); known {
		return price
	}
	return Assumed
}

// routing is what chooses a backend in OpenRouter's names. Other suffixes, such as
// :free and :online, change the price.
var routing = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(:nitro|:floor|:exacto)?(@.*)?$`) })

// listedNames are the names under which a model's price may stand, best first.
func listedNames(model string) []string {
	if !strings.HasPrefix(model, "openrouter/") {
		return []string{model}
	}
	unrouted := routing().ReplaceAllString(model, "")
	direct := strings.TrimPrefix(unrouted, "openrouter/")
	if strings.HasPrefix(direct, "anthropic/") {
		direct = strings.ReplaceAll(direct, ".", "-")
	}
	for theirs, ours := range map[string]string{"x-ai/": "xai/", "mistralai/": "mistral/"} {
		direct = strings.Replace(direct, theirs, ours, 1)
	}
	return []string{model, unrouted, direct}
}
