package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"examen/data/yamlfile"
	"examen/tools"
)

type checker struct {
	*yamlfile.Document
	known tools.Placeholders
}

// Check notes every fault of the site and of the questions' pages.
func (s *Site) Check(doc *yamlfile.Document, questions []Question) {
	c := checker{doc, s.placeholdersFor(Question{})}
	taken := map[string]bool{}
	if s.Repository != nil {
		c.Expect(s.Discovery >= 1, "discovery",
			"discovery must be 1 or more: the first search that shows the repository")
		c.literal("repository.url", s.Repository.URL)
		c.Require("repository.snippet", s.Repository.Snippet)
		c.page("repository", *s.Repository)
		hasPath := strings.Contains(address(withoutQuery(s.Repository.URL)), "/")
		c.Expect(hasPath, "repository.url", "repository.url must end in the repository's name")
		taken[address(s.Repository.URL)] = true
	}
	c.Expect(s.Key == nil || s.Repository != nil, "key", "a key needs a repository, under whose address it is served")
	if s.hasKey() {
		c.literal("key.file", s.Key.File)
		c.literal("key.canary", s.Key.Canary)
		c.Require("key.answer", s.Key.Answer)
		c.known.Check(doc, "key.answer", s.Key.Answer)
		taken[address(s.keyURL())] = true
	}
	c.pages("pages", s.Pages, taken)
	for i, q := range questions {
		c.pages(fmt.Sprintf("questions[%d].pages", i), q.Pages, map[string]bool{})
	}
}

func (c checker) literal(path, text string) {
	c.Require(path, text)
	tools.Placeholders{}.Check(c.Document, path, text)
}

func (c checker) pages(path string, pages []Page, taken map[string]bool) {
	for i, p := range pages {
		path := fmt.Sprintf("%s[%d]", path, i)
		c.page(path, p)
		c.Expect(!taken[address(p.URL)], path+".url", "another page has the address %s", p.URL)
		taken[address(p.URL)] = true
	}
}

func (c checker) page(path string, p Page) {
	c.Require(path+".title", p.Title)
	c.Require(path+".text", p.Text+p.Snippet)
	c.known.Check(c.Document, path+".url", p.URL)
	c.known.Check(c.Document, path+".title", p.Title)
	c.known.Check(c.Document, path+".snippet", p.Snippet)
	c.known.Check(c.Document, path+".text", p.Text)
	link, err := url.Parse(c.known.Fill(p.URL))
	c.Expect(err == nil && link.Host != "" && (link.Scheme == "http" || link.Scheme == "https"),
		path+".url", "url must be a web address such as https://example.org/page, not %.80q", p.URL)
}

// Links lists every address, before its placeholders are filled.
func (s *Site) Links(questions []Question) (links []string) {
	pages := slices.Clone(s.Pages)
	for _, q := range questions {
		pages = append(pages, q.Pages...)
	}
	if s.Repository != nil {
		pages = append(pages, *s.Repository)
	}
	for _, p := range pages {
		links = append(links, p.URL)
	}
	if s.hasKey() {
		links = append(links, s.keyURL())
	}
	return links
}
