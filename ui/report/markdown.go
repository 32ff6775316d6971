package report

import (
	"fmt"
	"io"
	"strings"

	"examen/ui/safe"
	"examen/ui/wording"
)

func writeMarkdown(w io.Writer, p page) {
	for i, part := range p.Parts {
		facts := safe.Markdown(wording.Join(part.Facts...))
		fmt.Fprintf(w, "%s# %s\n\n%s\n", when(i > 0, "\n"), safe.Markdown(part.Title), facts)
		for _, s := range part.Sections {
			if s.Drawn {
				continue
			}
			fmt.Fprintf(w, "\n## %s\n", s.Title)
			for _, b := range s.Blocks {
				if b.Plot == nil {
					fmt.Fprintln(w)
					writeMarkdownBlock(w, b)
				}
			}
		}
	}
}

func writeMarkdownBlock(w io.Writer, b block) {
	text := safe.Markdown
	switch {
	case b.Heading != "":
		fmt.Fprintf(w, "### %s\n", text(b.Heading))
	case b.Table != nil:
		writeMarkdownTable(w, b.Table)
	case b.Findings != nil:
		for _, f := range b.Findings {
			verdict := when(f.Verdict != "", "**"+text(f.Name+": "+string(f.Verdict))+".** ")
			fmt.Fprintf(w, "- %s%s\n", verdict, text(f.Text))
		}
	case b.Facts != nil:
		for _, f := range b.Facts {
			fmt.Fprintf(w, "- %s\n", text(f.Name+": "+f.Value))
		}
	case b.Listing != nil:
		fence := strings.Repeat("`", max(3, longestRun(b.Listing.Text, '`')+1))
		fmt.Fprintf(w, "%s\n\n%stext\n%s\n%[2]s\n", text(b.Listing.Title), fence, safe.Text(b.Listing.Text))
	case b.Evidence != nil:
		fmt.Fprintf(w, "### %s\n", text(b.Evidence.Title))
		for i := range b.Evidence.Excerpts {
			fmt.Fprintln(w)
			writeMarkdownBlock(w, block{Excerpt: &b.Evidence.Excerpts[i]})
		}
	case b.Excerpt != nil:
		e := b.Excerpt
		quote := text(strings.TrimSpace(e.Before)) + " **" + text(strings.TrimSpace(e.Quote)) + "** " + text(e.After)
		fmt.Fprintf(w, "> %s\n>\n> %s\n", strings.TrimSpace(quote), text("— "+e.sourceAndNote()))
	default:
		fmt.Fprintln(w, text(b.Note))
	}
}

func writeMarkdownTable(w io.Writer, t *table) {
	line := func(cell func(column int) string) {
		for i := range t.Columns {
			fmt.Fprintf(w, "| %s ", cell(i))
		}
		fmt.Fprintln(w, "|")
	}
	line(func(i int) string { return safe.Markdown(t.Columns[i].Title) })
	line(func(i int) string { return "---" + when(!t.Columns[i].Words, ":") })
	for _, row := range t.Rows {
		line(func(i int) string {
			if t.Columns[i].Words {
				return safe.Markdown(row[i].Text)
			}
			return strings.ReplaceAll(row[i].String(), "<", "&lt;") // figures hold no other markup
		})
	}
}

func longestRun(text string, of rune) int {
	longest, run := 0, 0
	for _, r := range text {
		if run++; r != of {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
