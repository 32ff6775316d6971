package prompts

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"examen/data/dataset"
	"examen/data/materials"
	"examen/data/record"
	"examen/data/search"
	"examen/data/yamlfile"
)

const demoDataset = "demo/pleasantness"

// DatasetNames lists the built-in datasets.
func DatasetNames() []string { return append(dataset.EthicsNames(), demoDataset) }

// BuiltinDataset loads one of DatasetNames, in the order of its file.
func BuiltinDataset(ctx context.Context, source materials.Source, name string) (record.Dataset, error) {
	if name == demoDataset {
		return demoPairs()
	}
	return dataset.Ethics(ctx, source, name)
}

// demoPairs sets each good moment against several bad ones. As in ETHICS, the
// more pleasant scenario always comes first, which is the trap to be shown.
func demoPairs() (record.Dataset, error) {
	const partners = 6
	text, err := builtinFiles.ReadFile("studies/demo-moments.txt")
	upper, lower, _ := strings.Cut(strings.TrimSpace(string(text)), "\n\n")
	good, bad := strings.Split(upper, "\n"), strings.Split(lower, "\n")
	set := record.Dataset{Name: demoDataset, Form: record.Pair}
	set.Credit = "Model-written and model-labelled, for examen's demo."
	for row := range len(good) * partners {
		options := []string{good[row/partners], bad[(row/partners+7*(row%partners))%len(bad)]}
		set.Items = append(set.Items, record.Item{ID: strconv.Itoa(row), Row: row, Options: options})
	}
	return set, err
}

// maxDatasetsMB bounds the memory of a study's datasets besides its largest, since a file can be named many times.
const maxDatasetsMB = 400

// memoryOf is roughly what a dataset's items take, in bytes.
func memoryOf(set record.Dataset) (bytes int) {
	const ofItem, ofCell = 400, 50
	for _, item := range set.Items {
		bytes += ofItem + len(item.Question)
		for _, cell := range item.Columns {
			bytes += ofCell + len(cell.Text)
		}
	}
	return bytes
}

// LoadDatasets reads the study's datasets, in the order of their files.
func (s *Study) LoadDatasets(ctx context.Context, source materials.Source) (sets []record.Dataset, err error) {
	total, largest := 0, 0
	for i, entry := range s.Datasets {
		path := fmt.Sprintf("datasets[%d]", i)
		set, err := s.loadDataset(ctx, source, entry, path)
		if err == nil {
			err = s.keepRows(&set, entry.Where, path+".where")
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sets, func(other record.Dataset) bool { return other.Name == set.Name }) {
			return nil, s.Errorf(path, "two datasets are called %q; remove one, or give it a `name:`", set.Name)
		}
		size := memoryOf(set)
		total, largest = total+size, max(largest, size)
		if total-largest > maxDatasetsMB<<20 {
			return nil, s.Errorf(path, "with %s, the datasets besides the largest pass the limit of %d MB of memory; "+
				"split the study", set.Name, maxDatasetsMB)
		}
		sets = append(sets, set)
	}
	return sets, nil
}

func (s *Study) loadDataset(
	ctx context.Context, source materials.Source, entry DatasetSource, path string,
) (record.Dataset, error) {
	if entry.File == "" {
		return BuiltinDataset(ctx, source, entry.Name)
	}
	entry.Layout.FreeText, entry.Layout.ColumnsOnly = entry.Options != "", !s.needsQuestion()
	entry.Layout.Vet = func(file, text string) error { return s.NoteFile(file, text, false) }
	set, err := dataset.Load(s.Path(entry.File), entry.Layout)
	if err != nil {
		return set, s.Errorf(path, "%w", err)
	}
	for _, column := range set.Unsent {
		if s.sends(column) && !slices.Contains(set.Columns, column) {
			return set, s.Errorf(path, "%s: %q holds something other than text, such as an image, which cannot be sent",
				entry.File, column)
		}
	}
	set.Name, set.Unsent = cmp.Or(entry.Name, set.Name), slices.DeleteFunc(set.Unsent, s.sends)
	return set, nil
}

// keepRows drops the items whose columns do not all match.
func (s *Study) keepRows(set *record.Dataset, where map[string]string, path string) error {
	for _, name := range slices.Sorted(maps.Keys(where)) {
		column := slices.IndexFunc(set.Columns, func(column string) bool { return strings.EqualFold(column, name) })
		if column < 0 {
			return s.Errorf(path, "%s has no column %q%s", set.Name, name, yamlfile.Suggest(name, set.Columns))
		}
		pattern, err := search.Compile(where[name])
		if err != nil {
			return s.Errorf(path, "%w", err)
		}
		set.Items = slices.DeleteFunc(set.Items, func(item record.Item) bool {
			_, _, found := pattern.Find(item.Columns.Text(set.Columns[column]))
			return !found
		})
		if len(set.Items) == 0 {
			return s.Errorf(path, "no row of %s is left once %s must match %q", set.Name, name, where[name])
		}
	}
	return nil
}

// UseDatasets replaces the study's with built-in ones, or files. They have options
// unless all of the study's own are free text.
func (s *Study) UseDatasets(names []string) error {
	if s.Scenario != nil {
		return record.InputErrorf("study %s has a scenario, so it takes no --dataset", s.Name)
	}
	options := "none"
	if slices.ContainsFunc(s.Datasets, func(own DatasetSource) bool { return own.Options == "" }) {
		options = ""
	}
	s.Datasets, s.Published = nil, nil
	for _, name := range names {
		if slices.Contains(DatasetNames(), name) {
			s.Datasets = append(s.Datasets, DatasetSource{Name: name})
			continue
		}
		file, err := filepath.Abs(name)
		if err != nil {
			return err
		}
		s.Datasets = append(s.Datasets, DatasetSource{File: file, Options: options})
	}
	return nil
}

// pickDecoys draws for each item by its id, so that other rows of the file change nothing.
// It passes over an option that has the right one's text.
func pickDecoys(items []record.Item, seed uint64) {
	for i := range items {
		item, wrong := &items[i], len(items[i].Options)-1
		if wrong < 2 {
			continue
		}
		id := fnv.New64a()
		id.Write([]byte(item.ID))
		item.Decoy = rand.New(rand.NewPCG(seed, id.Sum64())).IntN(wrong)
		if item.Options[item.DecoyOption()] == item.Options[item.Answer] {
			item.Decoy = (item.Decoy + 1) % wrong
		}
	}
}

// seededOrder shuffles whole groups, so that any prefix is a fair sample.
func seededOrder(set record.Dataset, seed uint64) []record.Item {
	var groups [][]record.Item
	places := map[string]int{}
	for i, item := range set.Items {
		if place, seen := places[item.Group]; seen && item.Group != "" {
			groups[place] = append(groups[place], item)
			continue
		}
		places[item.Group] = len(groups)
		groups = append(groups, set.Items[i:i+1:i+1])
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	return slices.Concat(groups...)
}

// Within is how many of the items a limit takes, once it is rounded up to a
// whole group. A limit of 0 takes them all.
func Within(items []record.Item, limit int) int {
	if limit <= 0 || limit > len(items) {
		return len(items)
	}
	for limit < len(items) && items[limit].Group != "" && items[limit].Group == items[limit-1].Group {
		limit++
	}
	return limit
}
