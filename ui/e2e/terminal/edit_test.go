package terminal_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAStudyIsEditedMendedAndRunAgainWithReuse(t *testing.T) {
	t.Parallel()
	term := freeText(t, nil, "")
	term.Run("run", "s.yaml")
	term.Write("editor", `if grep -q seeed "$1"; then sed -i 's/seeed/seed/' "$1"; else printf '\nseeed: 7\n' >>"$1"; fi`)
	term.press("export EDITOR='sh editor'", "Enter")
	term.start()
	term.see("new run")
	term.press("E")
	term.see(`s.yaml:\d+: unknown key "seeed"`, `\[ Edit \]`)
	term.press("Enter")
	term.see("80 trials", "Reuse +no; enter takes the answers of run 1")
	term.press("Up", "Enter")
	term.see("From run 1 it reuses 80 answers")
	term.press("Down", "Enter")
	term.see("run 2")
	term.press("3")
	term.see("Reused 80 answers of run 1")
}

func TestANewStudyStartsFromATemplateAndAServersModels(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data": [{"id": "tiny-7b"}]}`)
	}))
	defer server.Close()
	term := freeText(t, nil, "")
	term.press("export EDITOR=true LAB_BASE_URL="+server.URL+"/v1", "Enter")
	term.start()
	term.see("new run")
	term.press("n")
	term.see("Which study")
	term.press("a new", "Enter")
	term.see("Study +study.yaml", "800 trials on sim/swayed")
	term.press("Home", "Down", "Enter")
	term.see("lab/tiny-7b")
}
