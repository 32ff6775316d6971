package inspect

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"examen/data/internal/loosejson"
)

// groupShards puts NAME.eval, whether or not it exists, in the place of the logs in NAME.shards/K/.
func groupShards(paths []string) (logs []string, shards map[string][]string) {
	shards = map[string][]string{}
	for _, path := range paths {
		log := path
		if name, isShard := strings.CutSuffix(filepath.Dir(filepath.Dir(path)), ".shards"); isShard {
			log = name + ".eval"
			shards[log] = append(shards[log], path)
		}
		if !slices.Contains(logs, log) {
			logs = append(logs, log)
		}
	}
	return logs, shards
}

type sampleName struct {
	ID    text `json:"id"`
	Epoch int  `json:"epoch"`
}

func (n sampleName) name() sampleName { return n }

// attempt is one file's copy of a sample.
type attempt struct {
	path    string
	started time.Time
}

// chooseAttempts finds each sample's last attempt, or of equals the one in the first file. Inspect
// goes by the files' times, but copying a folder changes those. Files with no last attempt are dropped.
func (l *Log) chooseAttempts() error {
	if len(l.paths) == 1 {
		return nil
	}
	last := map[sampleName]attempt{}
	for _, path := range l.paths {
		_, err := eachSample(&Log{paths: []string{path}}, func(_ *header, s *scoredSample) error {
			started, _ := time.Parse(time.RFC3339, string(s.StartedAt)) // older logs have none
			if earlier, seen := last[s.sampleName]; !seen || started.After(earlier.started) {
				last[s.sampleName] = attempt{path, started}
			}
			return nil
		})
		if err != nil && !errors.Is(err, errNoSamples) {
			return err
		}
	}
	used := map[string]bool{}
	for _, standing := range last {
		used[standing.path] = true
	}
	if len(used) > 0 {
		l.paths = slices.DeleteFunc(slices.Clone(l.paths), func(path string) bool { return !used[path] })
	}
	l.standing = last
	return nil
}

// sampleError marks an error as the file's, so that it gets the sample's place.
type sampleError struct{ error }

// eachSample decodes the samples that count, and gives the first file's header.
func eachSample[S interface{ name() sampleName }](l *Log, use func(*header, *S) error) (first *header, _ error) {
	for _, path := range l.paths {
		r := &reader{header: header{scoring: l.scoring, scorers: l.scorers}}
		r.use = func(stream *loosejson.Stream) error {
			var s S
			if err := stream.Decode(&s); err != nil {
				return stream.Explain(err)
			}
			if l.standing != nil && l.standing[s.name()].path != path {
				return nil
			}
			err := use(&r.header, &s)
			if _, isFault := errors.AsType[sampleError](err); !isFault {
				r.refusal = err
			}
			return err
		}
		if err := r.read(path); err != nil {
			return nil, err
		}
		if first == nil {
			first = &r.header
		}
	}
	return first, nil
}
