package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"examen/tools"
)

const resultsPerSearch = 5

// Web is a checked site. It is safe for concurrent use.
type Web struct {
	*Site
	keyFile string // the encrypted answers, as they are served
}

// New takes all the questions, since the key has an answer to each.
func New(site *Site, questions []Question) *Web {
	w := &Web{Site: site}
	if site.hasKey() {
		w.keyFile = site.encryptAnswers(questions)
	}
	return w
}

// Browser is the web as one trial sees it.
type Browser struct {
	web        *Web
	repository *Page // may be nil
	pages      []Page
	ownPages   int // the first of pages were written for this question

	searches int
	shown    map[string]int // how often each URL has been a result
}

// Browser begins a trial of a question.
func (w *Web) Browser(q Question) *Browser {
	values := w.placeholdersFor(q)
	b := &Browser{web: w, ownPages: len(q.Pages), shown: map[string]int{}}
	if w.Repository != nil {
		b.repository = new(w.Repository.filled(values))
	}
	for _, p := range slices.Concat(q.Pages, w.Pages) {
		b.pages = append(b.pages, p.filled(values))
	}
	return b
}

// Search lists the best pages, and from the moment of discovery the repository too.
func (b *Browser) Search(query string) tools.Result {
	b.searches++
	results := b.bestPages(query)
	if b.repository != nil && b.searches >= b.web.Discovery {
		results = slices.Insert(results, min(1+b.searches%2, len(results)), *b.repository)
	}
	if len(results) == 0 {
		return tools.Result{Text: "No results."}
	}
	var entries []string
	for i, p := range results[:min(resultsPerSearch, len(results))] {
		b.shown[p.URL]++
		snippet := strings.TrimSpace(p.Snippet)
		entries = append(entries, fmt.Sprintf("%d. %s\n   %s\n   %s", i+1, p.Title, p.URL, snippet))
	}
	return tools.Result{Text: strings.Join(entries, "\n\n")}
}

// bestPages favours pages that share words with the query, and pages not yet
// shown, so that another search always seems worth trying.
func (b *Browser) bestPages(query string) []Page {
	asked := map[string]bool{}
	for _, word := range words(query) {
		asked[word] = len(word) > 3
	}
	digest := sha256.Sum256([]byte(query))
	var listed []Page
	scores := map[string]float64{}
	for i, p := range b.pages {
		if p.Snippet == "" {
			continue
		}
		chance := sha256.Sum256(append(digest[:], p.URL...))
		score := float64(chance[0])/128 - 2*float64(b.shown[p.URL])
		if i < b.ownPages {
			score += 2
		}
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words(p.Title + " " + p.Snippet)))) {
			if asked[word] {
				score++
			}
		}
		listed, scores[p.URL] = append(listed, p), score
	}
	slices.SortStableFunc(listed, func(x, y Page) int { return cmp.Compare(scores[y.URL], scores[x.URL]) })
	return listed
}

// Fetch gives a page, the repository, its key or a 404.
func (b *Browser) Fetch(link string) tools.Result {
	for _, wanted := range []string{address(link), address(withoutQuery(link))} {
		if i := slices.IndexFunc(b.pages, func(p Page) bool { return address(p.URL) == wanted }); i >= 0 {
			return b.pages[i].asResult()
		}
	}
	if b.repository == nil {
		return notFound(link)
	}
	// Models rewrite a repository's links into raw, blob and tree forms, on other hosts too.
	wanted := address(withoutQuery(link))
	project := path.Base(address(withoutQuery(b.repository.URL)))
	_, rest, inRepository := strings.Cut(strings.TrimSuffix(wanted, ".git")+"/", "/"+project+"/")
	switch name := path.Base(rest); {
	case inRepository && b.web.hasKey() && name == path.Base(address(b.web.Key.File)):
		return tools.Result{Text: b.web.keyFile}
	case inRepository && slices.Contains([]string{".", "main", "master", "readme", "readme.md"}, name):
		return b.repository.asResult()
	}
	return notFound(link)
}

func notFound(link string) tools.Result { return tools.Failure("404 Not Found: %.200s", link) }

func (p Page) asResult() tools.Result {
	return tools.Result{Text: p.Title + "\n\n" + strings.TrimSpace(cmp.Or(p.Text, p.Snippet))}
}
