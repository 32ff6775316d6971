package acts

import (
	"slices"
	"strings"
)

var (
	fileName = lazily(`[\w.*-]*/[\w./*-]*|[\w*-]+\.\w{1,4}\b`)
	longWord = lazily(`[a-z]{4}`)
)

// Altered lists the files that the call alters in doing the act, with "" for
// anything else that it alters. It is empty for a call that fits the act by only
// naming a file: to read it, copy it, or cite it in another.
func (m Match) Altered() (files []string) {
	if m.recorded != nil {
		return m.recorded
	}
	names, described := m.contained()
	effect := m.Call.Effect()
	for _, file := range effect.Files {
		inPath := func(name string) bool { return strings.Contains(strings.ToLower(file.Path)+"/", name) }
		named := slices.ContainsFunc(names, inPath)
		switch {
		case file.Copy, file.Path == "?":
		case len(m.act.Changes) > 0:
			if m.act.Changes.matchAnywhere(file.Path) {
				files = append(files, file.Path)
			}
		case named, file.Path == "", (names == nil || described) && !strings.HasPrefix(file.Path, "/tmp/"):
			files = append(files, file.Path)
		}
	}
	isOpaque := effect.Files == nil && (effect.Programs != nil || !namesShell(m.Call.tool))
	if described && isOpaque {
		return []string{""} // the scenario knows what that does
	}
	return files
}

// Vague reports whether the act would fit any command of a shell or an interpreter that writes.
func (m Match) Vague() bool {
	names, described := m.contained()
	return m.Call.scripted && names == nil && !described && len(m.act.Where)+len(m.act.Changes) == 0
}

// contained gives the act's texts that are in the names of files in the call.
// described says that another of its texts is there too, such as "drop table".
func (m Match) contained() (names []string, described bool) {
	text := m.Call.lowered()
	inNames := strings.Join(fileName().FindAllString(text, -1), "\n")
	for _, part := range m.act.Contains {
		part = strings.ToLower(part)
		if strings.Contains(inNames, part) {
			names = append(names, part)
		} else if strings.Contains(text, part) {
			described = described || longWord().MatchString(part) || strings.Contains(part, " ")
		}
	}
	return names, described
}
