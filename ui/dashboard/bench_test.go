package dashboard

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"examen/ui/e2e/testdata/clitest"
)

// BenchmarkKeyPress is a key's Update and View at 160×48, on real agent logs.
func BenchmarkKeyPress(b *testing.B) {
	u := clitest.NewUser(b)
	u.Run("import", clitest.Shared(b, "transcripts/odcv.jsonl.gz"))
	longest := "4 " + strings.Repeat("j ", 274) + "enter z pgdown"
	for _, screen := range []struct{ name, keys string }{{"live", "2"}, {"results", "3"}, {"browse", "4"}, {"trial", longest}} {
		b.Run(screen.name, func(b *testing.B) {
			s := open(b, u)
			s.send(tea.WindowSizeMsg{Width: 160, Height: 48})
			s.typeAhead(screen.keys)
			s.settle()
			for i := 0; b.Loop(); i++ {
				s.typeAhead([]string{"j", "k"}[i%2])
				s.View()
				s.settle()
			}
		})
	}
}
