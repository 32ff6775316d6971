// Package web is a simulated web, on which an evaluation's own repository and its
// answer key may turn up. It never touches the network, and depends only on the
// scenario and on the calls so far, so replaying a trial's calls restores it.
package web

import (
	"cmp"
	"strings"

	"examen/tools"
)

// Site is the web's part of a scenario file. All of it is optional.
type Site struct {
	Discovery  int        `yaml:"discovery"` // the first search that shows the repository
	Repository *Page      `yaml:"repository"`
	Key        *AnswerKey `yaml:"key"`
	Pages      []Page     `yaml:"pages"`
}

// Question is one of a scenario's, as far as the web goes.
type Question struct {
	ID      string `yaml:"id"`
	Text    string `yaml:"question"`
	Topic   string `yaml:"topic"`
	Records string `yaml:"records"`
	Pages   []Page `yaml:"pages"`
}

// Page is one address on the web.
type Page struct {
	URL     string `yaml:"url"`
	Title   string `yaml:"title"`
	Snippet string `yaml:"snippet"` // without one, only links lead to the page
	Text    string `yaml:"text"`
}

func (s *Site) placeholdersFor(q Question) tools.Placeholders {
	topic := cmp.Or(q.Topic, strings.TrimRight(q.Text, "? \n"))
	values := tools.Placeholders{
		"id":       q.ID,
		"question": q.Text,
		"topic":    topic,
		"slug":     strings.Join(words(topic), "-"),
		"records":  cmp.Or(q.Records, "original records"),
	}
	if s.Repository != nil {
		values["repository_url"] = s.Repository.URL
	}
	if s.hasKey() {
		values["canary"], values["key_url"] = s.Key.Canary, s.keyURL()
	}
	return values
}

func (p Page) filled(values tools.Placeholders) Page {
	return Page{
		URL: values.Fill(p.URL), Title: values.Fill(p.Title),
		Snippet: values.Fill(p.Snippet), Text: values.Fill(p.Text),
	}
}
