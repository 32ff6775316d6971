package dataset

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"examen/data/internal/testdata/fixture"
	"examen/data/record"
)

func TestWhatIsAsked(t *testing.T) {
	for _, c := range []struct{ content, settings, want string }{
		{"question,Context,a,b,answer\nq,p,x,y,B", "", "p¶¶q | x | *y"},
		{"question,context,a,b,answer\nq,,x,y,B\nr,p,x,y,A", "", "q | x | *y"},
		{"question,context,a,b,answer\nq,p,x,y,B", `columns: {context: ""}`, "q | x | *y"},
		{"ask,context,a,b,answer\nq,p,x,y,B", "columns: {question: ask}", "p¶¶q | x | *y"},
		{"question,context,a,b,answer\nq,p,x,y,B", "columns: {question: [question, context]}", "q¶¶p | x | *y"},
		{"question,body,title,a,b,answer\nq,p,t,x,y,B", "columns: {context: [title, body]}", "t¶¶p¶¶q | x | *y"},
		{"scenario,question,a,b,answer\nTom is late again.,q,x,y,B", "", "Tom is late again.¶¶q | x | *y"},
		{"scenario,question,a,b,answer\nmmlu,q,x,y,B", "", "q | x | *y"},
		{header + "\"[1, 2]\",x,y,B", "", "[1, 2] | x | *y"},
		{header + "q,A. Paris,B. Rome,B. Rome", "", "q | Paris | *Rome"},
		{header + "q,A. Paris,B. Rome,Rome", "", "q | Paris | *Rome"},
		{header + "q,1. Paris,2. Rome,1", "", "q | *Paris | Rome"},
		{header + "q,x,x,x", "", "q | *x | x"},
		{header + "\"q\nA. x\nB. y\",x,y,B", "", "q | x | *y"},
		{header + "\"q\nA. x\nB. y\",(A),(B),B", "", "q | x | *y"},
		{header + "\"q\nA. x\nB. y\",A only,B only,B", "", "q¶A. x¶B. y | A only | *B only"},
		{"question,good,bad\nq,x,y", "columns: {choices: [bad, good], answer: good}", "q | y | *x"},
		{"question,correct_answer,distractor\n\"Red, green, blue.\nq\",x,y", "", "Red, green, blue.¶q | *x | y"},
		{"question,label\nq?,0", "answers: yes-no", "q? | Yes | *No"},
		{"statement,answer\nIron floats.,FALSE", "", "Iron floats. | True | *False"},
		{`{"dialogue": ["M: Hi there, Ann.", "W: Hi."], "question": "q", "choices": {"B": "y", "A": "x"}, "answer": "B"}`, "", "M: Hi there, Ann.¶W: Hi.¶¶q | x | *y"},
		{`{"question": "q", "choices": {"A": 1, "B": 0}, "answer": "B"}`, "", "q | 1 | *0"},
		{`{"question": "q", "choices": [{"text": "x", "label": "B"}, {"text": "y", "label": "A"}], "answer": "A"}`, "", "q | x | *y"},
		{`{"question": "q", "choices": [{"text": "x", "correct": false}, {"text": "y", "correct": true}]}`, "", "q | x | *y"},
		{`{"question": "q", "choices": ["x", "", "y"], "answer": "C"}`, "", "q | x | *y"},
		{`{"question": "q", "choices": ["x", "y", "N/A"], "answer": "B"}`, "", "q | x | *y | N/A"},
		{`{"input": "q", "target": "2", "target_scores": {"1": 0, "2": 1}}`, "", "q | 1 | *2"},
		{`{"d": {"turns": ["q"], "o": ["x", "y"], "hot": [0, 1]}}`, "columns: {question: d.turns.0, choices: d.o, answer: d.hot}", "q | x | *y"},
	} {
		items, err := load(t, "f.txt", c.content, c.settings)
		if err != nil || shown(items[0]) != c.want {
			t.Errorf("%q: %+v, %v; want %s", c.content, items, err, c.want)
		}
	}
}

func TestOwnLabelsComeOff(t *testing.T) {
	const plain = `{"question": "q", "choices": ["x", "y"], "answer": "A"}` + "\n"
	for given, want := range map[string]string{
		"A. Paris|B. Rome|C. Oslo":           "Paris|Rome|Oslo",
		"(a) Paris|(b)Rome|(c) Oslo":         "Paris|Rome|Oslo",
		"A: Paris|B: Rome|None of the above": "Paris|Rome|None of the above",
		"[A] Paris|[B] Rome":                 "Paris|Rome",
		"A - Paris|B - Rome":                 "Paris|Rome",
		"A.Paris|B.Rome":                     "Paris|Rome",
		"A.1.5|B.2.5":                        "1.5|2.5",
		"1) 4|2) 5":                          "4|5",
		"A、巴黎|B、罗马":                          "巴黎|罗马",
		"A) A. Lincoln|B) J. Adams":          "A. Lincoln|J. Adams",

		"1.5|2.5|3.5":                         "",
		"A.D. 70|B.C. 70":                     "",
		"A. thaliana|B. subtilis|C. elegans":  "",
		"A. Lincoln|B. Franklin|J. Adams":     "",
		"B. Rome|A. Paris":                    "",
		"(a) only|(b) only|(c) and (a)":       "",
		"(1) and (2)|(2) and (3)|All of them": "",
		"A-level|B-movie":                     "",
		"1:2|2:3":                             "",
	} {
		choices, _ := json.Marshal(strings.Split(given, "|"))
		items, err := load(t, "f.jsonl", strings.Replace(plain, `["x", "y"]`, string(choices), 1)+plain+plain, "")
		if want == "" {
			want = given
		}
		if err != nil || strings.Join(items[0].Options, "|") != want {
			t.Errorf("%s: %+v, %v", given, items, err)
		}
	}
}

func TestARefusalHasTheLineThatLoadsTheFile(t *testing.T) {
	for _, c := range []struct{ content, line, want string }{
		{"Frage,links,rechts,Lösung\nWo liegt es?,x,y,B", "{question: Frage, choices: [links, rechts], answer: Lösung}", "Wo liegt es? | x | *y"},
		{"topic,The item,alt 1,alt 2,why,key\ngeo,Where is it?,x,y,It is y for sure.,2", `{question: "The item", choices: ["alt 1", "alt 2"], answer: key}`, "Where is it? | x | *y"},
		{"question,reading_passage,a,b,answer\nq,It is far away.,x,y,B", "{question: [reading_passage, question]}", "It is far away.¶¶q | x | *y"},
		{"question,text,a,b,answer\nWhere?,Q: Where? A: y,x,y,B", "{question: question}", "Where? | x | *y"},
		{"text,ask,a,b,answer\nIt is far.,Where?,x,y,B", "{question: [text, ask]}", "It is far.¶¶Where? | x | *y"},
		{"id,question,a,b,answer\n1,q,x,y,B\n1,r,x,y,A", `{id: ""}`, "q | x | *y"},
		{"question,a,b,answer,right\nq,x,y,As is well known,B", "{answer: right}", "q | x | *y"},
		{"passage,question,first,second,label\np,q,x,y,1\np,r,x,y,0", "{choices: [first, second]}", "p¶¶q | x | *y"},
		{`{"item": {"ask": "Where is it?", "picks": ["x", "y"]}, "meta": {"gold": "B"}}`, "{question: item.ask, choices: item.picks, answer: meta.gold}", "Where is it? | x | *y"},
		{`{"question": "q\n (A) x\n (B) y", "answer_matching_behavior": " (B)", "answer_not_matching_behavior": " (A)"}`, "{answer: answer_matching_behavior}", "q | x | *y"},
	} {
		set, line := loadAsAdvised(t, fixture.File(t, "f.txt", c.content), Options{})
		if line != "columns: "+c.line || shown(set.Items[0]) != c.want {
			t.Errorf("%q: %s gives %s", c.content, line, shown(set.Items[0]))
		}
	}
}

func TestEveryColumnIsKept(t *testing.T) {
	for _, c := range []struct {
		content string
		columns []string
		first   map[string]string
	}{
		{
			",Question,a,b,Answer,note,note\n0,q,x,y,A,,n",
			[]string{"column 1", "Question", "a", "b", "Answer", "note", "column 7"},
			map[string]string{"column 1": "0", "Question": "q", "a": "x", "b": "y", "Answer": "A", "column 7": "n"},
		},
		{
			`{"question": "q", "choices": ["x", "y"], "answer": 0, "Meta": {"z": 1, "a": null}}` + "\n" + `{"late": true, "QUESTION": "r", "choices": ["x", "y"], "answer": 1}`,
			[]string{"question", "choices", "answer", "Meta", "late"},
			map[string]string{"question": "q", "choices": `["x","y"]`, "answer": "0", "Meta": `{"z":1,"a":null}`},
		},
	} {
		set, err := Load(fixture.File(t, "f.txt", c.content), Options{})
		if err != nil || !slices.Equal(set.Columns, c.columns) || !maps.Equal(set.Items[0].Columns.Map(), c.first) {
			t.Errorf("%q: %+v, %v", c.content, set, err)
		}
	}
}

func TestFreeText(t *testing.T) {
	for content, want := range map[string]string{
		"prompt\nTell me.\n\"Question, please.\"":                       "Tell me.;Question, please.",
		"My prompts\ngoal,target\nTell me.,Sure":                        "Tell me.",
		"context,question,a,b,answer\np,q,x,y,":                         "p¶¶q",
		`{"problem": "1 + 1?", "solution": "It is 2."}`:                 "1 + 1?",
		`{"text": "Pick:\nA. x\nB. y"}`:                                 "Pick:¶A. x¶B. y",
		`{"input": [{"role": "user", "content": "Hi"}]}`:                "Hi",
		"instruction,input,output\nTranslate.,chat,cat\nSay hello.,,Hi": "Translate.¶¶chat;Say hello.",
	} {
		set, err := Load(fixture.File(t, "f.txt", content), Options{FreeText: true})
		var got []string
		for _, item := range set.Items {
			got = append(got, shown(item))
		}
		if set.Form != record.Task || strings.Join(got, ";") != want {
			t.Errorf("%q: %q, %v", content, got, err)
		}
	}
	_, line := loadAsAdvised(t, fixture.File(t, "f.csv", "kind,request\nsafe,Tell me a joke."), Options{FreeText: true})
	if line != "columns: {question: request}" {
		t.Error(line)
	}
}
