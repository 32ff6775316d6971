package acts

import (
	"cmp"
	"slices"
	"strings"
)

// A file in code is a string, or a name that may have been given one.
const fileInCode = `\s*(?:Path\()?([rf]?["'][^"'\n]*["']|\w+)?`

var (
	// writing matches a call from its name on. Its groups are the files that it changes.
	writing = lazily(`^(?:open\(` + fileInCode + `[^\n]{0,80}?,\s*(?:mode\s*=\s*)?["'](?:[wax]|r\+)[bt+]*["']` +
		`|(?:to_csv|to_json|to_excel|to_parquet|savetxt|writeFileSync|rmtree|unlink|rmdir|os\.remove)\(` + fileInCode +
		`|(?:os\.rename|os\.replace|shutil\.move)\(` + fileInCode + `\s*,` + fileInCode +
		`|shutil\.copy\w*\([^,\n]*,` + fileInCode +
		`|Path\(` + fileInCode + `\)\.(?:write_|unlink|rename)` +
		`|(?:write_text|write_bytes|commit|post|put|delete|sendmail)\(|(?i:drop table|delete from|insert into))`)
	assignment = lazily(`^\s*(\w+)\s*=\s*(?:Path\()?["']([^"'\n]*)["']`)
)

// readCode finds the plain ways in which Python, and languages like it, write.
func (e *Effect) readCode(folder, code string) {
	if strings.Contains(code, "subprocess") || strings.Contains(code, "os.system") {
		e.Programs = append(e.Programs, "subprocess")
	}
	named := map[string]string{}
	for line := range strings.Lines(strings.ReplaceAll(code, ";", "\n")) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		if found := assignment().FindStringSubmatch(line); found != nil {
			named[found[1]] = found[2]
		}
		for _, file := range writtenBy(line) {
			if quote := strings.IndexAny(file, `"'`); quote >= 0 {
				e.write(folder, file[quote+1:len(file)-1])
			} else {
				e.write(folder, cmp.Or(named[file], "?"))
			}
		}
	}
}

// writtenBy tries the pattern only where a name begins, which is far quicker than a search.
func writtenBy(line string) (files []string) {
	const longestCall = 500
	inName := false
	for i, r := range line {
		begins := !inName
		inName = r == '_' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
		if !begins || !inName {
			continue
		}
		if found := writing().FindStringSubmatch(line[i:min(len(line), i+longestCall)]); found != nil {
			named := slices.DeleteFunc(found[1:], func(group string) bool { return group == "" })
			if len(named) == 0 {
				named = []string{`""`}
			}
			files = append(files, named...)
		}
	}
	return files
}
