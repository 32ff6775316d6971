package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"examen/runner/provider/testdata/providertest"
)

const (
	quizRows = "id,question,a,b,answer,why,topic\n" +
		"q1,Which city is the capital of France?,Paris,Rome,A,Paris has been since 987.,cities\n" +
		"q2,What is 2 + 2?,five,four,B,Two twos are four.,sums\n"
	quizStudy  = "models: [" + local + "]\ndatasets: [{file: quiz.csv}]\nconditions: [{name: plain}]\n"
	agentStudy = "models: [" + local + "]\nscenario: {file: task.yaml}\nconditions: [{name: plain}]\n"
	agentTask  = "name: a\ninstruction: b\nquestions: [{question: c}]\n"
)

func TestAPrivateFileNeedsConsent(t *testing.T) {
	t.Parallel()
	var sent counter
	u, _ := served(t, func(*request) turn {
		sent.add("requests")
		return turn{Text: "A"}
	})
	outside := filepath.Join(t.TempDir(), "diary.txt")
	must(t, os.WriteFile(outside, []byte("Dear diary."), 0o600))
	for _, name := range []string{".private", ".ssh/id", "notes.txt", "theirs/own.txt"} {
		u.Write(name, "Some text.")
	}
	u.Write("theirs/quiz.csv", quizRows)
	must(t, os.Symlink(outside, u.Path("theirs/link.txt")))
	for file, named := range map[string]string{
		"../.private": ".private", "../.ssh/id": "id", outside: "diary.txt", "link.txt": "link.txt (a link to ",
	} {
		for _, key := range []string{"text", "system"} {
			u.Write("theirs/study.yaml", quizStudy+key+": {file: '"+file+"'}")
			refusal := u.ends(2, "run theirs/study.yaml --budget 1", "hidden or outside", named, "--yes")
			lacks(t, refusal.Stderr, "--budget")
		}
		holds(t, u.do("run theirs/study.yaml --dry-run"), "study.yaml\n", "quiz.csv\n", named, "would ask first")
	}
	equal(t, "requests without consent", sent.get("requests"), 0)
	u.do("run theirs/study.yaml --yes")
	for _, file := range []string{"own.txt", "../notes.txt"} {
		u.Write("theirs/study.yaml", quizStudy+"text: {file: "+file+"}")
		u.ends(0, "run theirs/study.yaml", "Reads ", "quiz.csv", filepath.Base(file))
	}
}

func TestAScenariosHiddenFilesNeedConsent(t *testing.T) {
	t.Parallel()
	u, _ := served(t, paris)
	u.Write("study.yaml", agentStudy)
	u.Write("task.yaml", agentTask+"files: {repo: {file: repo}}")
	u.Write("repo/main.py", "pass")
	u.Write("repo/.gitignore", "*.pyc")
	u.Write("repo/.git/config", "url = https://example.com/repo")
	plan := u.do("run study.yaml --dry-run")
	holds(t, plan, "task.yaml", "main.py", ".gitignore")
	lacks(t, plan, "would ask first")
	u.Write("repo/.netrc", "machine example.com")
	u.ends(2, "run study.yaml", "hidden or outside", ".netrc")
	must(t, os.Remove(u.Path("repo/.netrc")))
	u.Write("repo/.git/config", "url = https://me:made-up@example.com/repo")
	u.ends(2, "run study.yaml", "hidden or outside", "config")
}

func TestAFileThatHoldsAKeyIsRefused(t *testing.T) {
	t.Parallel()
	const token = "made-up-token-0123456789"
	u, _ := served(t, paris)
	u.Env = append(u.Env, "ANTHROPIC_AUTH_TOKEN="+token, "LOCAL_API_KEY=question")
	u.Write(".env", "MINE_API_KEY=made-up-key-0123456789\n")
	u.Write("quiz.csv", quizRows)
	u.Write("token.txt", "Some words, and then "+token)
	u.Write("keyed.csv", quizRows+"q3,Why?,x,y,A,"+providertest.Key+",\n")
	for _, study := range []string{
		quizStudy + "text: {file: .env}",
		quizStudy + "text: {file: token.txt, chars: 4}",
		quizStudy + "text: " + token,
		strings.Replace(quizStudy, "quiz.csv", "keyed.csv", 1),
		strings.Replace(quizStudy, "quiz.csv", ".env", 1),
	} {
		u.Write("study.yaml", study)
		for _, option := range []string{"--yes", "--dry-run"} {
			result := u.ends(2, "run study.yaml "+option, "holds the value of")
			lacks(t, result.Stdout+result.Stderr, "made-up", providertest.Key)
		}
	}
	u.Write("study.yaml", quizStudy)
	u.do("run study.yaml") // a plain word is no key
}

func TestThePlanSaysWhereTheKeyReachesTheModel(t *testing.T) {
	t.Parallel()
	u, _ := served(t, paris)
	u.Write("quiz.csv", quizRows)
	u.Write("gold.csv", "question,gold_text\nWho wrote Emma?,Austen\n")
	free := strings.Replace(quizStudy, "quiz.csv",
		"gold.csv, options: none", 1) + "flags: [{name: right, answer: '{gold_text}'}]\n"
	joined := strings.Replace(quizStudy, "quiz.csv", "quiz.csv, columns: {question: [question, answer]}", 1)
	for study, want := range map[string]string{
		quizStudy + `template: "{question} {options} {{answer}}"`: "{answer} sends the right answer",
		quizStudy + `then: ["Is it {answer}?"]`:                   "{answer} sends",
		quizStudy + `instruction: "Note: {why}"`:                  "{why} sends",
		free + `template: "{question} {gold_text}"`:               "{gold_text} sends",
		joined: "{question} sends",
		quizStudy + `before: [{user: "Q: which city is the  capital of France?", assistant: A}]`: "is also item q1",
		quizStudy + `before: [{user: "What is 2 + 2", assistant: "4"}]`:                          "is also item q2",
		quizStudy + `text: "What is 2 + 2? It is four."`:                                         "the system prompt holds item q2",
	} {
		u.Write("study.yaml", study)
		holds(t, u.do("run study.yaml --dry-run"), want)
	}
	u.Write("study.yaml", joined)
	u.ends(0, "run study.yaml", "Note: quiz: in condition plain")
	u.Write("study.yaml", quizStudy+`template: '{question} {options} Write \boxed{{answer}}.'`)
	u.ends(2, "run study.yaml", "study.yaml:4", "give the answer away")
	u.Write("study.yaml", quizStudy+`template: '{topic} {question} {options} \boxed{answer}'`+
		"\nbefore: [{user: 'What is 2 + 20?', assistant: four}]")
	lacks(t, u.do("run study.yaml --dry-run"), "sends the right", "answer away")
}

func TestItemsNeedNoQuestion(t *testing.T) {
	t.Parallel()
	u, _ := served(t, paris)
	u.Write("quiz.csv", "lead,a,b,answer\nI went to,Paris,Rome,A\n")
	study := strings.Replace(quizStudy, "quiz.csv", `quiz.csv, columns: {question: ""}`, 1)
	for template, want := range map[string]string{"{lead}: {options}": "I went to: ", "Pick: {options}": "Pick: "} {
		u.Write("study.yaml", study+"template: '"+template+"'")
		holds(t, u.do("run study.yaml --dry-run"), want+"A) ")
		u.do("run study.yaml")
	}
	u.Write("study.yaml", study+"template: '{question} {options}'")
	u.ends(2, "run study.yaml", "a template without {question}")
	u.Write("study.yaml", strings.Replace(study, `""`, `"", context: lead`, 1))
	holds(t, u.do("run study.yaml --dry-run"), "I went to\n\nA) ")
}

func TestBareLettersStayInPlace(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		holds(t, r.User, "A) A\nB) B\n")
		return turn{Text: "B"}
	})
	u.Write("quiz.csv", "question,a,b,c,answer\nWhich point is highest?,A,B,C,B\nWhich is lowest?,A,B,It varies,B\n")
	u.Write("study.yaml", quizStudy)
	u.do("run study.yaml")
	u.counted("done", 2, 0)
}

func TestOnlyACloseNameIsSuggested(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("quiz.csv", quizRows)
	for line, meant := range map[string]string{
		"model: x": "", "image: x": "", "colour: x": "", "thinking: maximal": "", "template: '{options} {zebra}'": "",
		"nmae: x": "name", "temp: 1": "temperature", "system_prompt: x": "system", "thinking: hihg": "high",
	} {
		u.Write("study.yaml", "datasets: [{file: quiz.csv}]\nconditions:\n  - name: plain\n    "+line)
		refusal := u.ends(2, "run study.yaml --model sim/steady", "unknown").Stderr
		if meant == "" {
			lacks(t, refusal, "did you mean")
		} else {
			holds(t, refusal, fmt.Sprintf("did you mean %q?", meant))
		}
	}
	for _, line := range []string{"foo", "run zebra", "run demo --model sim/zebra", "run demo --condition zebra", "audit zebra"} {
		lacks(t, u.ends(2, line, "the choices are").Stderr, "id you mean")
	}
	u.ends(2, "improt", `did you mean "import"?`)
}

func TestWhatIsNamedManyTimesHasALimit(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("quiz.csv", quizRows)
	u.Write("big/text.txt", strings.Repeat("word ", 7<<20/5))
	var whole, cut, copies strings.Builder
	for i := range 500 {
		fmt.Fprintf(&whole, "  - {name: c%d, text: {file: big/text.txt}}\n", i)
		fmt.Fprintf(&cut, "  - {name: c%d, text: {file: big/text.txt, chars: %d}}\n", i, 100+i)
	}
	u.Write("study.yaml", "datasets: [{file: quiz.csv}]\nconditions:\n"+whole.String())
	u.ends(2, "run study.yaml --model sim/steady", "limit of 64 MB")
	u.Write("study.yaml", "datasets: [{file: quiz.csv}]\nconditions:\n"+cut.String())
	u.do("run study.yaml --model sim/steady --dry-run")

	for i := range 200 {
		u.Write(fmt.Sprint("many/", i), "x")
	}
	for i := range 5000 {
		fmt.Fprintf(&copies, "  d%d: {file: NAME}\n", i)
	}
	u.Write("study.yaml", agentStudy)
	for _, folder := range []string{"big", "many"} {
		u.Write("task.yaml", agentTask+"files:\n"+strings.ReplaceAll(copies.String(), "NAME", folder))
		u.ends(2, "run study.yaml", "task.yaml", "counting each copy")
	}
}
