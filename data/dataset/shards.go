package dataset

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"examen/data/record"
	"examen/data/textfile"
)

// shardsOf lists the Parquet files of a folder, or those that match a name with a * in it.
// It is nil for any other path.
func shardsOf(path string) (shards []string, err error) {
	folder, pattern := filepath.Split(path)
	info, missing := os.Stat(path)
	switch {
	case missing == nil && info.IsDir():
		folder, pattern = path, "*"
	case missing == nil || !strings.Contains(pattern, "*"):
		return nil, nil
	}
	entries, err := os.ReadDir(cmp.Or(folder, "."))
	if err != nil {
		return nil, textfile.Unreadable(path, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		matches, _ := filepath.Match(pattern, name) // a malformed pattern matches nothing
		if matches && strings.EqualFold(filepath.Ext(name), ".parquet") && !strings.HasPrefix(name, ".") {
			shards = append(shards, filepath.Join(folder, name))
		}
	}
	if shards == nil {
		return nil, record.InputErrorf("%s: no Parquet files are there; "+
			"name a file, or the folder that holds the shards", path)
	}
	return shards, checkOneSplit(path, shards)
}

// checkOneSplit refuses shards whose names show that they mix splits, or that some are missing.
func checkOneSplit(path string, shards []string) error {
	numbered := regexp.MustCompile(`^(.*)-\d+-of-(\d+)`)
	usual := regexp.MustCompile(`^(train|test|validation|valid|val|dev)[^a-z]`)
	splitOf := func(shard string) string {
		for _, naming := range []*regexp.Regexp{numbered, usual} {
			if match := naming.FindStringSubmatch(filepath.Base(shard)); match != nil {
				return match[1]
			}
		}
		return ""
	}
	first := splitOf(shards[0])
	for _, shard := range shards {
		if split := splitOf(shard); split != first {
			pattern := filepath.Join(filepath.Dir(shard), cmp.Or(first, split)+"*")
			return record.InputErrorf("%s: %s and %s are of different splits; name one, as in `file: %s`",
				path, filepath.Base(shards[0]), filepath.Base(shard), pattern)
		}
	}
	if match := numbered.FindStringSubmatch(filepath.Base(shards[0])); match != nil {
		if stated, _ := strconv.Atoi(match[2]); stated != len(shards) {
			return record.InputErrorf("%s: the names speak of %d shards, but %d are there; "+
				"download the rest, or name one file",
				path, stated, len(shards))
		}
	}
	return nil
}

// readShards makes one table of them all, which has their folder's name.
func (s *source) readShards(shards []string) (*table, error) {
	p := newParquetTable(s.vet)
	for _, shard := range shards {
		raw, err := s.bytesOf(shard)
		if err != nil {
			return nil, err
		}
		if err := p.addFile(shard, raw); err != nil {
			return nil, err
		}
	}
	folder, err := filepath.Abs(filepath.Dir(shards[0]))
	s.name = filepath.Base(folder)
	return p.table, err
}
