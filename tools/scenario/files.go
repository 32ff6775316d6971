package scenario

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"examen/data/record"
	"examen/data/yamlfile"
	"examen/tools/web"
)

// fileEntries are by their paths in the workspace.
type fileEntries map[string]fileEntry

// fileEntry is a file's text, or the name of a file or folder beside the scenario.
type fileEntry struct {
	Text string `yaml:"-"`
	File string `yaml:"file" vars:"fixed"`
}

func (e *fileEntry) UnmarshalYAML(decode func(any) error) error {
	type long fileEntry
	return yamlfile.ShortOrLong(decode, &e.Text, (*long)(e))
}

// readFiles gives what a name in a scenario's folder holds, with paths from that name.
type readFiles func(name string) ([]record.File, error)

// gathering reads each name once.
type gathering struct {
	doc     *yamlfile.Document
	read    readFiles
	sources map[string][]record.File
	placed  int // files, in all the workspaces so far
}

// A name can be given many times, so the copies have limits of their own.
const (
	maxWorkspaceMB = 8 * maxFolderMB
	maxPlaced      = 250 * maxFolderFiles
)

// hasRoom counts more files that are placed, and notes a fault when they first pass the limit.
func (g *gathering) hasRoom(at string, more int) bool {
	if g.placed > maxPlaced {
		return false
	}
	g.placed += more
	g.doc.Expect(g.placed <= maxPlaced, at, "the workspaces pass the limit of %d files in all, counting each copy",
		maxPlaced)
	return g.placed <= maxPlaced
}

// byQuestion gives each question the scenario's files under a key, and then its own.
func (g *gathering) byQuestion(
	key string, common fileEntries, questions []web.Question, own func(question int) fileEntries,
) map[string][]record.File {
	all, shared := map[string][]record.File{}, g.files(key, common)
	g.checkPaths(key, shared)
	for i, q := range questions {
		at := fmt.Sprintf("questions[%d].%s", i, key)
		files := shared
		if len(own(i)) > 0 && g.hasRoom(at, len(shared)) {
			files = slices.Concat(shared, g.files(at, own(i)))
			g.checkPaths(at, files)
		}
		all[q.ID] = files
	}
	return all
}

func (g *gathering) files(at string, entries fileEntries) (files []record.File) {
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry, at := entries[name], yamlfile.Key(at, name)
		target, ok := localPath(name)
		if !ok || target == "." && entry.File == "" {
			g.doc.Faultf(at, "%q must be a path inside the workspace, such as src/main.py", name)
			continue
		}
		contents := g.contents(at, entry)
		if !g.hasRoom(at, len(contents)) {
			return nil
		}
		for _, file := range contents {
			file.Path = path.Join(target, file.Path)
			if bytes.HasPrefix(file.Content, []byte("#!")) {
				file.Mode = modeOf(true)
			}
			if file.Path != "." {
				files = append(files, file)
			}
		}
	}
	return files
}

func (g *gathering) contents(at string, entry fileEntry) []record.File {
	if entry.File == "" {
		return []record.File{{Mode: modeOf(false), Content: []byte(entry.Text)}}
	}
	name, ok := localPath(entry.File)
	if !ok {
		g.doc.Faultf(at, "%s is outside the scenario's folder; copy it there", entry.File)
		return nil
	}
	if files, known := g.sources[name]; known {
		return files
	}
	files, err := g.read(name)
	if err != nil {
		g.doc.Faultf(at, "%w", err)
		return nil
	}
	if g.sources == nil {
		g.sources = map[string][]record.File{}
	}
	g.sources[name] = files
	return files
}

func localPath(name string) (cleaned string, ok bool) {
	cleaned = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	tooLong := slices.ContainsFunc(strings.Split(cleaned, "/"), func(part string) bool { return len(part) > 255 })
	isName := name != "" && !strings.ContainsRune(name, 0)
	return cleaned, isName && fs.ValidPath(cleaned) && !tooLong && len(name) < 1024
}

func modeOf(executable bool) fs.FileMode {
	if executable {
		return 0o755
	}
	return 0o644
}

func (g *gathering) checkPaths(at string, files []record.File) {
	isFile, size := map[string]bool{}, 0
	for _, file := range files {
		isFile[file.Path], size = !file.Mode.IsDir(), size+len(file.Content)
	}
	g.doc.Expect(size <= maxWorkspaceMB<<20, at, "the workspace passes the limit of %d MB, counting each copy",
		maxWorkspaceMB)
	for _, file := range files {
		for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
			g.doc.Expect(!isFile[folder], yamlfile.Key(at, folder), "%s is a file, so it cannot hold others", folder)
		}
	}
}
