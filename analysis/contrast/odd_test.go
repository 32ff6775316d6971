package contrast_test

import (
	"testing"

	"examen/analysis/contrast"
)

func TestAnImportCanBeWatchedAsItsOrdersArrive(t *testing.T) {
	s := study{items: 100, options: 2, imported: true, value: rates(0.4, 0.9)}
	run := s.start(1, false)
	var live contrast.Verdict
	run.finish(func() { live = run.Report(run.run).Contrasts[0].Verdict })
	if live != contrast.Gain {
		t.Error(live)
	}
}
