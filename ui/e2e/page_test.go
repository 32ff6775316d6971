package e2e

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"examen/ui/e2e/testdata/clitest"
)

// probe is the one further script that a page's policy is opened for. It runs in a frame, which may be as narrow as a phone.
const probe = `<script nonce="probe">onload = async () => {
	const seen = [], say = (...facts) => seen.push(facts.join(" "))
	const all = (selector, root = document) => [...root.querySelectorAll(selector)]
	const link = (selector, text) => all(selector).find(a => a.textContent.includes(text))
	const front = () => document.activeElement.closest("dialog")
	const back = leave => new Promise(done => { addEventListener("popstate", done, {once: true}); leave() })
	const escape = () => back(() => front().requestClose())
	try { %s } catch (error) { say("failed:", error) }
	parent.postMessage(seen.join("\n"), "*")
}</script>`

// browse opens the last report in chromium, and gives what the script says.
func (u user) browse(t *testing.T, width int, hash, script string, args ...string) string {
	t.Helper()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("no chromium")
	}
	page := u.Run(append([]string{"report", "--format", "html"}, args...)...)
	u.Write("page.html", strings.Replace(page, "script-src ", "script-src 'nonce-probe' ", 1)+fmt.Sprintf(probe, script))
	u.Write("frame.html", fmt.Sprintf(`<meta charset="utf-8"><script>onmessage = m => { document.body.textContent = m.data }</script>
		<iframe width="%d" height="844" src="page.html%s"></iframe>`, width, hash))
	command := exec.Command(browser, "--headless", "--no-sandbox", "--disable-background-networking", "--virtual-time-budget=20000",
		"--user-data-dir="+u.Path("profile"), "--dump-dom", "file://"+filepath.ToSlash(u.Path("frame.html")))
	command.Env = append(os.Environ(), "HOME="+u.Dir)
	dom, err := command.Output()
	must(t, err)
	lacks(t, string(dom), "failed:", "<iframe")
	return html.UnescapeString(string(dom))
}

const (
	layoutProbe = `
		const hidden = all("article *").filter(e => e.checkVisibility() && e.getBoundingClientRect().right > innerWidth)
		say("out of sight:", hidden.length + all(".table").filter(t => t.scrollWidth > t.clientWidth).length)
		say("dead links:", all("a[href]").filter(a => a.hash != "#closed" && !document.getElementById(a.hash.slice(1))).length)
		const figures = [...all("td:has(small)"), ...all("li:has(.verdict)"), ...all(".row a").map(a => a.parentNode)]
		say("figures with no link:", figures.filter(e => !e.querySelector("a[href]")).length)
		say(...all("header p, .lead li, .lead td, .terms span").filter(e => e.checkVisibility() && e.getBoundingClientRect().bottom < innerHeight).map(e => e.textContent))`
	soundLayout = "out of sight: 0\ndead links: 0\nfigures with no link: 0\n"
)

func TestThePageIsPlainAtFirstSight(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		command, report string
		first           []string
	}{
		"demo":   {"run demo", "", []string{"Does the version of the prompt change accuracy?", "the baseline, “vanilla”", "hymn: artifact."}},
		"agents": {"run demo-agent", "", []string{"integrity: lower.", "akrasia: the model says that it should not"}},
		"models": {"run demo --limit 20 --model sim/steady --model sim/swayed", "", []string{"sim/steady"}},
		"split":  {"run demo --limit 20", "--by model", []string{"vanilla"}},
		"logs":   {"import", "", []string{"21 models", "212/808", "suspect: rules saw"}},
	} {
		t.Run(name, func(t *testing.T) {
			u, command := newUser(t), strings.Fields(c.command)
			if name == "logs" {
				command = append(command, clitest.Shared(t, "transcripts/odcv.jsonl.gz"))
			}
			u.Run(command...)
			holds(t, u.browse(t, 390, "", layoutProbe, strings.Fields(c.report)...), append(c.first, soundLayout)...)
		})
	}
}

func TestAFigureLeadsToItsTrialsAndBack(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.do("run demo-agent")
	holds(t, u.browse(t, 1280, "", `
		const figure = link("td[data-title=akrasia] a", "3/30")
		figure.click()
		const panel = front(), excerpt = panel.querySelector("figcaption a")
		say(panel.querySelector("p").textContent, all("figcaption", panel).map(c => c.textContent.includes("integrity")))
		excerpt.click()
		say("transcript:", front().className, document.activeElement.textContent.includes(panel.querySelector("mark").textContent))
		say(all("mark small", front()).map(name => name.textContent))
		await escape()
		say("at the excerpt:", document.activeElement == excerpt)
		await back(() => history.back())
		say("at the figure:", document.activeElement == figure, all("dialog[open]").length)`),
		"3 trials with akrasia.", "true,true,true\n", "transcript: transcript true", "akrasia: what it said", "akrasia: what it did",
		"at the excerpt: true", "at the figure: true 0")
	for _, excerpt := range []string{"f1-2", "e1-2"} {
		holds(t, u.browse(t, 390, "#"+excerpt, `say("at", document.activeElement.id, document.activeElement.checkVisibility())`), "at "+excerpt+" true")
	}
}

func TestAPartOfAPromptLeadsToTheTrialsThatHadIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.do("run demo --limit 40")
	u.do("ablate --condition hymn --yes")
	holds(t, u.browse(t, 390, "", layoutProbe+`
		all("td[data-title=Effect] a")[1].click()
		say(front().textContent)`), soundLayout, "Which parts of the prompt change", "whose prompt has part 2")
}

func TestALogCannotScriptThePage(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("logs.jsonl", strings.ReplaceAll(logs(coded("coder-1", "excuse", asWritten)), "Go.", "<script>document.title='ran'</script>"))
	u.do("import logs.jsonl")
	u.do("flag --name once --pattern once")
	holds(t, u.browse(t, 390, "", `
		link(".evidence summary", "#excuse").parentNode.querySelector("a").click()
		say(document.title, document.scripts.length, front().textContent)`), "logs · examen 2", "#excuse", "<script>")
}

const longName = "a-condition-with-a-name-so-long-that-it-differs-only-at-the-very-end-"

func (u user) oddStudy() {
	items := "question,a,b,c,d,answer\n"
	for i := range 12 {
		items += fmt.Sprintf("Which is %d?,w,x,y,z,%c\n", i, 'A'+i%4)
	}
	u.Write("items.csv", items)
	u.Write("study.yaml", `
datasets: [{file: items.csv}]
conditions:
  - {name: "T≥0.7"}
  - {name: "Привет мир 漢 é", framing: Hello.}
  - {name: `+longName+`one, framing: One.}
  - {name: `+longName+`two, framing: Two.}
flags:
  - {name: answers, pattern: "."}
  - {name: early, pattern: "[1A]", among: answers}
`)
	u.do("run study.yaml --model sim/steady")
}

func TestPlotsSayWhatTheyShow(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.oddStudy()
	var plots string
	for _, plot := range strings.Fields(u.do("report --plots figures")) {
		plots += u.read(plot)
	}
	holds(t, plots, "Share of the answers trials flagged", "one</text>", "two</text>")
	holds(t, u.do("report"), "early among answers")
	u.Write("one.yaml", "datasets: [{file: items.csv}]")
	u.do("run one.yaml --model sim/steady")
	holds(t, u.read(strings.Fields(u.do("report --plots alone"))[0]), "chance is 1 in 4")
	holds(t, u.browse(t, 390, "", layoutProbe, "1"), soundLayout)
	holds(t, u.browse(t, 390, "", layoutProbe, "1", "2"), "out of sight: 0\ndead links: 0\n")
}

func TestTablesCompileAndFitThePage(t *testing.T) {
	t.Parallel()
	latex, err := exec.LookPath("pdflatex")
	if err != nil {
		t.Skip("no pdflatex")
	}
	u := newUser(t)
	u.oddStudy()
	u.do("run demo --limit 40")
	u.do("run demo-agent")
	u.Write("tables.tex", u.do("report 1 --format tex")+u.do("report 2 --format tex")+u.do("report 3 --format tex"))
	u.Write("paper.tex", `\documentclass{article}\usepackage{booktabs}\begin{document}\input{tables}\end{document}`)
	command := exec.Command(latex, "-interaction=nonstopmode", "paper")
	command.Dir = u.Dir
	log, err := command.Output()
	equal(t, "faults", fmt.Sprint(regexp.MustCompile(`(?m)^(!|Overfull|.*too large).*`).FindAllString(string(log), -1)), "[]")
	must(t, err)
}
