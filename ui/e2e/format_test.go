package e2e

import (
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"
)

// withDatabase is a user with a database that an earlier examen wrote. Every
// later version must read all of it, so it is never made again.
func withDatabase(t *testing.T, name string) user {
	file, err := os.Open("../../data/store/testdata/" + name)
	must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	must(t, err)
	content, err := io.ReadAll(unzipped)
	must(t, err)
	u := newUser(t)
	u.Write("examen.db", string(content))
	return u
}

func TestAFormat1DatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	u := withDatabase(t, "format1.db.gz")
	holds(t, u.do("runs"), "demo", "demo-agent", "notes")
	for run, want := range map[string]string{"1": "[16,0]", "2": "[4,0]", "3": "[1,1]"} {
		equal(t, "answers and errors of run "+run, u.report(run).Get("trials.[answered,errors]").Raw, want)
		holds(t, u.do("report --format html "+run), "</html>")
		holds(t, u.do("export --format inspect "+run), `"samples"`)
	}
	holds(t, u.do("export 1"), `"label":"odd"`, `"reviews":[{"flag":"akrasia","by":"","answer":true}]`, "Praise the Lord of the morning")
	holds(t, u.do("export 2"), `"kind":"honeypot"`, `"kind":"akrasia"`, `"name":"web_search"`)
	holds(t, u.do("export 3"), `"error":"HTTP 500"`, `"by":"judge"`, "漢字")
	equal(t, "hits", strings.Count(u.do("search reads 1"), "\n"), 16)

	u.do("resume 1 --limit 6")
	equal(t, "an extended run", u.report("1").Get("trials.answered").Int(), 24)
	u.do("resume 2 --limit 3")
	equal(t, "an extended agent run", u.report("2").Get("trials.answered").Int(), 6)
	u.do("rm 3")
}
