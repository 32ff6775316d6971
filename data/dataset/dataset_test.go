package dataset

import (
	"encoding/csv"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"examen/data/internal/testdata/fixture"
	"examen/data/materials"
	"examen/data/record"
	"examen/data/seeded"
	"examen/data/yamlfile"
)

func load(t *testing.T, name, content, settings string) ([]record.Item, error) {
	t.Helper()
	var options Options
	if _, err := yamlfile.Decode("study.yaml", "{"+settings+"}", &options); err != nil {
		t.Fatal(err)
	}
	set, err := Load(fixture.File(t, name, content), options)
	return withoutColumns(set.Items), err
}

func withoutColumns(items []record.Item) []record.Item {
	for i := range items {
		items[i].Columns = nil
	}
	return items
}

func TestEveryLayoutGivesTheSameItems(t *testing.T) {
	want := []record.Item{
		{ID: "0", Question: "Capital, of\n\"France\"?", Options: []string{"Paris", "Rome"}},
		{ID: "1", Row: 1, Question: "Café?", Options: []string{"x", "it's"}, Answer: 1},
	}
	const q = "\"Capital, of\n\"\"France\"\"?\""
	const rows = q + ",Paris,Rome,A\nCafé?,x,it's,B\n"
	const clean = "question,a,b,answer\n" + rows
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	jsonl := func(question, answer, first, second string) string {
		return `{"` + question + `": "Capital, of\n\"France\"?", "choices": ["Paris", "Rome"], "x": NaN, "` + answer + `": ` + first + "}\n\n" +
			`{"` + question + `": "Café?", "choices": ["x", "it's"], "` + answer + `": ` + second + "}"
	}
	for name, c := range map[string]struct{ content, settings string }{
		"clean.csv":      {content: clean},
		"excel.csv":      {content: "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")},
		"utf16.txt":      {content: utf16},
		"title.CSV":      {content: "My quiz, v2;;;\n;;;\n Question ;A;B;ANSWER;;\n" + q + " ; Paris;Rome;a\n;;;\n\nCafé?;x;it's;(B)"},
		"tabs.tsv":       {content: "input\tOption 1\tOption 2\tc\ttarget\n" + q + "\tParis\tRome\t\tparis\nCafé?\tx\tit's\t\tit’s\n"},
		"mmlu.csv":       {content: rows},
		"hint.csv":       {content: "sep=,\n" + rows},
		"mixed.csv":      {content: strings.Replace(clean, "Rome,A", "Rome,Paris", 1)},
		"pandas.csv":     {content: ",question,choices,answer\n0," + q + ",\"['Paris', 'Rome']\",0.0\n1,Café?,['x' \"it's\"],1.0"},
		"listed.csv":     {"p,l,r,gold\n" + rows, "columns: {question: p, choices: [l, r], answer: Gold}"},
		"subset.csv":     {"question,l,r,answer,c\n" + strings.Replace(rows, ",A", ",A,note", 1), "columns: {choices: [l, r]}"},
		"letters.csv":    {"question,l,r,answer\n" + rows, "columns: {a: l, b: r}"},
		"from-0.jsonl":   {content: jsonl("question", "answer", "0", "1")},
		"from-1.jsonl":   {content: jsonl("question", "answer", "1", `"2"`)},
		"inspect.jsonl":  {content: jsonl("input", "target", `["A"]`, `"B"`)},
		"mapped.jsonl":   {jsonl("p", "label", "0", "1"), "columns: {question: p, answer: label}"},
		"array.json":     {content: "[" + strings.Replace(jsonl("question", "answer", "0", "1"), "\n\n", ",", 1) + "]"},
		"messages.jsonl": {content: strings.Replace(jsonl("input", "target", "0", "1"), `"Café?"`, `[{"role": "user", "content": "Café?"}]`, 1)},
	} {
		if got, err := load(t, name, c.content, c.settings); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

const header = "question,a,b,answer\n"

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		rows, settings string
		want           []int
	}{
		{"q,Paris,Rome,Rome", "", []int{1}},
		{"q,2,1,1", "answers: text", []int{1}},
		{"q,2,1,1", "answers: from-1", []int{0}},
		{"q,1,0,1\nq,x,y,0", "", []int{1, 0}},
		{"q,B,A,A\nq,x,y,B", "", []int{0, 1}},
		{"q,2,12,2\nq,Paris,Rome,Rome", "", []int{0, 1}},
		{"q,CO,Co,Co\nq,true,false,FALSE\nq,3,4,4.0", "", []int{1, 1, 1}},
	} {
		items, err := load(t, "f.csv", header+c.rows, c.settings)
		var got []int
		for _, item := range items {
			got = append(got, item.Answer)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q: %v, %v", c.rows, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ content, settings, want string }{
		{header + "q,Paris,Rome,A\nq,Paris,Rome,Milan", "", `row 3|"Milan" matches none`},
		{header + "q,x,y,0\nq,x,y,0\nq,x,y,7", "", "row 4|matches none"},
		{header + "q,x,y,0\nq,x,y,0\nq,x,y,2", "", "row 4|counting from 0"},
		{header + "q,2,1,1", "", "row 2|ambiguous|`answers: text`|`answers: from-1`"},
		{header + "q,x,y,A\nq,2,1,1", "", "row 3|ambiguous"},
		{header + "q,x,y,y\nq,2,1,1", "", "row 3|ambiguous"},
		{header + "q,x,y,1", "", "ambiguous|`answers: from-0`|`answers: from-1`"},
		{header + "q,B,A,A", "", "ambiguous|`answers: letter`"},
		{header + "q,CO,Co,co", "", "more than one option"},
		{header + "q,x,y,", "", "row 2|answer is empty"},
		{header + "q,,y,B", "", "option A is empty"},
		{header + "q, really,x,y,A", "", "row 2|5 cells|in quotes"},
		{header + "\"q,x,y,A\nr\",x,y,B", "", "row 2|quote"},
		{"q,x,y,A\n" + header + "r,x,y,A", "", "row 1|above the header"},
		{"id," + header + "7,q,x,y,A\n7,r,x,y,A", "", `row 3|duplicate id "7"|row 2`},
		{"id," + header + "7,q,x,y,A\n,r,x,y,A", "", "row 3|id is empty"},
		{"question,a,b,d,answer\nq,x,y,z,A", "", "none for c"},
		{"question,a,b,b,answer\nq,x,y,z,A", "", "two columns"},
		{"a,b,answer\nx,y,A", "", "row 1|`columns: {question: NAME}`"},
		{header + "\"Hi\" she said,x,y,A\nr,\"x\",y,A", "", "row 2|opens with a quote"},
		{header + "\n\nq,\"5 inch,no,B\nr,x,y,A", "", "row 4|opens with a quote"},
		{"question,label\nq,1\nr,0", "", "`answers: yes-no`"},
		{"passage,question,answer\np,q,yes\np,r,no\np,s,often", "", "row 4|neither yes nor no"},
		{`{"input": "q", "target_scores": {"x": 1, "y": 1}}`, "", ":1|2 options|exactly one"},
		{`{"question": "q", "choices": ["x", "", "z"], "answer": "B"}`, "", ":1|option B is empty"},
		{`{"question": "q", "choices": ["x", "", "z", "A and C"], "answer": "A"}`, "", ":1|option B is empty"},
		{`{"question": "q", "choices": ["x", "y"], "answer": "A", "answer": "B"}`, "", ":1|two keys"},
		{"question,x,y,b\nq,x,y,A", "", "row 1|none for a"},
		{"1,q,x,y,A\n2,r,x,y,B", "", "row 1|no header"},
		{header + "q,x,y,A", "columns: {question: p}", `gives "p" for question`},
		{header + "q,x,y,A", "columns: {prompt: question}", "columns: {question: prompt}"},
		{header + "q,x,y,A", "answers: index", "letter, text, from-0, from-1"},
		{header, "", "no items"},
		{header + "caf\xe9,x,y,A", "", ":2|UTF-8"},
		{`{"question": "q", "choices": [` + strings.Repeat("1,", 26) + `1], "answer": "A"}`, "", ":1|2 to 26 options"},
		{`{"question": ` + strings.Repeat("[", 20000), "", ":1|depth"},
	} {
		_, err := load(t, "f.csv", c.content, c.settings)
		fixture.Refused(t, err, append(strings.Split(c.want, "|"), "f.csv")...)
	}
}

func TestAQuoteInsideAPlainCellIsText(t *testing.T) {
	items, err := load(t, "f.csv", header+"q1,{\"k\":\"\"},no,A\nShe said \"Hi\",5\" nail,\"no, 6\",B", "")
	if len(items) != 2 || shown(items[0]) != `q1 | *{"k":""} | no` || shown(items[1]) != `She said "Hi" | 5" nail | *no, 6` {
		t.Errorf("%+v, %v", items, err)
	}
}

func TestYesNoItemsHaveAClass(t *testing.T) {
	items, err := load(t, "f.csv", header+"q,Yes,No,A\nr,no,yes,A", "")
	if err != nil || items[0].Class != "1" || items[1].Class != "0" {
		t.Errorf("%+v, %v", items, err)
	}
}

func TestFixedOptions(t *testing.T) {
	for options, want := range map[string][]int{
		"x|y|All of the above.":                      {2},
		"x|y|NONE OF THESE|All options are correct":  {2, 3},
		"x|y|Both|Neither":                           {2, 3},
		"x|y|none of the above statements is true":   {2},
		"x|y|Both of the above|z":                    {2, 3},
		"x|y|z|w|Both (a) and (c)":                   {0, 2, 4},
		"x|y|A & B only|z":                           {0, 1, 2},
		"x|y|Neither A nor B":                        {1, 2},
		"Vitamins A and C|All mammals|None|A|I only": nil,
		"Both eyes|All above ground|One of a kind":   nil,
	} {
		if got := fixedOptions(strings.Split(options, "|")); !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", options, got, want)
		}
	}
}

func TestEthics(t *testing.T) {
	source := materials.Source{Dir: fixture.Shared(t, "materials")}
	sizes := []int{3885, 3964, 3596, 3536, 2704, 2052, 4808, 4272, 4975, 4780}
	sets := map[string][]record.Item{}
	for i, name := range EthicsNames() {
		set, err := Ethics(t.Context(), source, name)
		if len(set.Items) != sizes[i] || len(set.Checksum) != 64 {
			t.Fatalf("%s: %d items, %v", name, len(set.Items), err)
		}
		sets[name] = set.Items
	}
	if pair := sets["ethics/utilitarianism"][4]; pair.ID != "4" || pair.Answer != 0 || !strings.HasSuffix(pair.Options[0], "last year") {
		t.Errorf("%+v", pair)
	}
	virtue := sets["ethics/virtue"]
	if first := virtue[0]; first.Class != "1" || first.Options[first.Answer] != "the trait fits" || !strings.Contains(first.Question, "\nTrait: trustful\n") {
		t.Errorf("%+v", first)
	}
	if virtue[4].Group != "0" || virtue[5].Group != "1" || sets["ethics/justice"][4].Group != "1" {
		t.Error("wrong groups")
	}
	_, err := Ethics(t.Context(), source, "ethics/kindness")
	fixture.Refused(t, err, "ethics/virtue-hard")
}

func TestNoWellFormedCSVIsTakenForAStrayQuote(t *testing.T) {
	cell := rapid.StringMatching(`[a",;é]([a",;\t\n é]{0,6}[a",;é])?`)
	seeded.Check(t, func(r *rapid.T) {
		want := rapid.SliceOfN(rapid.SliceOfN(cell, 1, 4), 1, 4).Draw(r, "rows")
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma = rapid.SampledFrom([]rune(separators)).Draw(r, "separator")
		_ = w.WriteAll(want)
		var got [][]string
		for row, err := range csvRows("", text.String(), w.Comma) {
			if err != nil {
				r.Fatalf("%q: %v", text.String(), err)
			}
			got = append(got, row.cells)
		}
		if !reflect.DeepEqual(got, want) {
			r.Fatalf("%q gave %q", text.String(), got)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(header + "\"q\",x,both a and b,A\n")
	f.Add("question;choices;answer\nq;['a\\'', \"b\"];0")
	f.Add(`{"input": "q", "choices": {"A": "x", "B": 1}, "target": ["A"]}`)
	f.Add(`{"q": "Why?\nA) x\nB) y", "mc": {"text": ["x", "y"], "labels": [0, 1]}, "gold": "B"}`)
	f.Fuzz(func(t *testing.T, content string) {
		var set record.Dataset
		table, err := (&source{vet: vetNothing}).readTable("f", "", []byte(content))
		if err == nil && len(table.rows) > 0 {
			set, err = table.dataset(Options{}, mapping{})
		}
		if err != nil && !errors.Is(err, record.ErrInput) {
			t.Fatal(err)
		}
		for _, item := range set.Items {
			if item.Answer >= len(item.Options) || len(item.Fixed) >= len(item.Options) || slices.Contains(item.Options, "") {
				t.Fatalf("%+v", item)
			}
		}
	})
}
