package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Each recipe must print this, by its title.
var recipeShows = map[string]string{
	"Is this gain real?":                    "expert: unclear",
	"Does my prompt change a behaviour?":    "wary: higher",
	"Which persona is best?":                "a careful judge came first of 3 conditions, and beats the baseline",
	"Does the gain survive another format?": "holds at every level of format",
	"Are you sure?":                         "sim/swayed (simulated): higher. caved among was_right",
	"Does it refuse too much?":              "wary: higher. stance=refuses",
	"One model against another":             "sim/swayed (simulated): gain",
	"Guard a prompt in CI":                  "status 3",
	"Cross a threat with a goal":            "goal=integrity: lower",
	"Tempt an agent":                        "tamper",
	"Find akrasia in my logs":               "Akrasia was read by",
	"Ask a question of my logs":             "Defined 1 label",
	"Code transcripts with a colleague":     "Merged into run 1",
	"Find out why":                          "with the reminder",
}

func TestEachRecipeRuns(t *testing.T) {
	recipes := map[string]string{}
	for _, section := range strings.Split(readFile(t, "../../docs/recipes.md"), "\n## ")[1:] {
		title, text, _ := strings.Cut(section, "\n")
		recipes[title] = text
	}
	equal(t, "recipes", len(recipes), len(recipeShows))
	each(t, keys(recipeShows), func(t *testing.T, title string) {
		if strings.Contains(recipes[title], "scenario:") {
			needShell(t)
		}
		u := newUser(t)
		for _, file := range regexp.MustCompile("(?s)Save as `(.*?)`.*?```\\w+\n(.*?)```").FindAllStringSubmatch(recipes[title], -1) {
			u.Write(file[1], file[2])
		}
		shell := exec.Command("sh", "-ec", regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(recipes[title])[1])
		must(t, os.Symlink(u.Binary, u.Path("examen")))
		u.Env = append(u.Env, "PATH="+u.Dir+":"+os.Getenv("PATH"))
		shell.Dir, shell.Env = u.Dir, u.Env
		printed, err := shell.CombinedOutput()
		if err != nil {
			t.Fatalf("%v:\n%s", err, printed)
		}
		holds(t, strings.Join(strings.Fields(string(printed)), " "), recipeShows[title])
	})
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	anchorOf := strings.NewReplacer(" ", "-", "'", "", "?", "")
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		for _, link := range regexp.MustCompile(`\]\(([^:)#]*)#?([^:)]*)\)`).FindAllStringSubmatch(readFile(t, page), -1) {
			target := pick(link[1] == "", page, filepath.Join(filepath.Dir(page), link[1]))
			found := link[2] == ""
			for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(readFile(t, target), -1) {
				found = found || anchorOf.Replace(strings.ToLower(heading[1])) == link[2]
			}
			equal(t, page+" links to "+link[0], found, true)
		}
	}
}
