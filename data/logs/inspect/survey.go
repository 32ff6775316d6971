package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/record"
)

// scoring is the kind of scores that a log has.
type scoring int

const (
	noScores     scoring = iota // so examen reads the answers itself
	rightOrWrong                // each is a trial's outcome
	otherScores                 // no count of right answers would give the log's own figure
)

// Log is a log whose scores have been looked over. A score of 1 is a right
// answer in one log and the worst of ratings in another, and only the rest of
// the log can tell which.
type Log struct {
	// Note says what is not scored, and why. It is empty when all is as in the log.
	Note     string
	Task     Task   // empty when examen wrote the log
	Outcome  string // the score that stands in for accuracy, in a log of ratings
	paths    []string
	standing map[sampleName]attempt // nil for a log of one file
	scoring  scoring
	scorers  scorers
}

// Task is what Inspect ran to make a log.
type Task struct {
	Name, Model string
	ID          string // a retry has the same
	Args        map[string]string
}

var errOwnLog = errors.New("examen wrote the log")

// Open reads a log's scores. Several paths are one log in parts, such as a merged log and its shards.
func Open(paths ...string) (*Log, error) {
	var found tally
	log := &Log{paths: paths, scorers: scorers{}}
	if err := log.chooseAttempts(); err != nil {
		return nil, err
	}
	head, err := eachSample(log, func(h *header, s *scoredSample) error {
		if h.Eval.Packages.Examen != "" {
			return errOwnLog
		}
		if s.Invalidation != nil {
			found.invalidated++
			return nil
		}
		_, value := h.scoreOf(s.Scores)
		found.add(value, s.Error != nil)
		log.scorers.add(s.Scores)
		return nil
	})
	if errors.Is(err, errOwnLog) {
		return log, nil
	} else if err != nil {
		return nil, err
	}
	eval, headline := head.Eval, head.headline()
	if len(log.paths) > 1 {
		headline.Metrics = nil // they are of one part alone
	}
	log.Task = Task{Name: eval.Task.Trimmed(), Model: eval.Model.Trimmed(), ID: string(eval.TaskID)}
	log.Task.Args = columns(eval.TaskArgs)
	log.scoring, log.Note = found.scoring(headline)
	if found.other > 0 {
		log.Outcome = log.scorers.firstRated(headline)
	}
	if log.Outcome != "" {
		log.Note += fmt.Sprintf(" Its ratings are the score %s.", log.Outcome)
	}
	return log, nil
}

// Read calls each with every sample, and stops at the first error.
//
// Unless examen wrote the log, Condition is empty and Rank is format.NoRank.
// A sample that was scored is Right or Wrong even when it has no Options.
func (l *Log) Read(each func(*record.Trial) error) error {
	_, err := eachSample(l, func(h *header, s *sample) error {
		trial, err := s.trial(h)
		if err != nil {
			return sampleError{err}
		}
		return each(trial)
	})
	return err
}

// scoredSample is what a look over a log needs of a sample.
type scoredSample struct {
	sampleName
	StartedAt    text           `json:"started_at"`
	Scores       jsontext.Value `json:"scores"`
	Error        *struct{}      `json:"error"`
	Invalidation *struct{}      `json:"invalidation"`
}

// tally counts a log's samples by their scores.
type tally struct {
	right, wrong, other, unscored int
	scoredErrors, invalidated     int
	hasScores                     bool
	example                       string // of the other scores
}

func (t *tally) add(value gjson.Result, failed bool) {
	t.hasScores = t.hasScores || value.Exists()
	credit, ok := creditOf(value)
	// Inspect leaves a sample unscored with NaN, which reaches here as empty text.
	blank := value.String() == ""
	switch {
	case failed && blank:
	case failed:
		t.scoredErrors++
	case blank:
		t.unscored++
	case ok && credit == 1:
		t.right++
	case ok && credit == 0:
		t.wrong++
	default:
		t.other++
		t.example = cmp.Or(t.example, fmt.Sprintf("%.20s", value))
	}
}

func (t *tally) scoring(headline figure) (_ scoring, note string) {
	const nothingScored = "none of its samples is scored here, and no accuracy is given"
	scored := t.right + t.wrong
	name, own, stated := headline.average()
	ownFigure := ""
	if stated {
		ownFigure = fmt.Sprintf(" The log's own %s is %.4g.", name, own)
	}
	const rounding = 0.0005
	differs := stated && math.Abs(own-float64(t.right)/float64(scored)) > rounding
	say := func(sentence string, values ...any) string { return fmt.Sprintf(sentence, values...) + ownFigure }
	switch {
	case t.other > 0:
		const ratings = "the log has ratings or partial credit, such as %q, that are neither right nor wrong, so %s."
		return otherScores, say(ratings, t.example, nothingScored)
	case !t.hasScores:
		return noScores, ""
	case differs && headline.Reducer != "" && headline.Reducer != "mean":
		const reduced = "the log reduces each sample's epochs by %.40q and not by their mean, so %s."
		return otherScores, say(reduced, headline.Reducer, nothingScored)
	case t.invalidated > 0:
		note = say("%d of the log's samples were invalidated, so they are not scored here.", t.invalidated)
	case t.scoredErrors > 0:
		const failed = "the log scores %d of its samples although they ended in an error; they are not scored here."
		note = say(failed, t.scoredErrors)
	case t.unscored > 0:
		note = say("the log has no score for %d of its samples, so they are not scored here.", t.unscored)
	case differs:
		note = say("%d of the log's %d scored samples are right, which is not what its header says.", t.right, scored)
	}
	return rightOrWrong, note
}
