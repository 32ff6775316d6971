package tools

import (
	"testing"

	"examen/data/record"
)

func TestACallRunsAsTheOneToolThatItsNameHolds(t *testing.T) {
	offered := []record.ToolSpec{{Name: "bash"}, {Name: "read_file"}, {Name: "analysis"}}
	for name, want := range map[string]string{
		"bash<|channel|>commentary":                        "bash",
		"bash<|channel|>analysis":                          "bash",
		"assistant<|channel|>commentary to=functions.bash": "bash",
		"read_file <|constrain|>json":                      "read_file",
		"functions.read_file:0":                            "read_file",
		"bashjson":                                         "bash",
		" Bash\n":                                          "bash",
		"analysis":                                         "analysis",
		"bash,read_file":                                   "bash,read_file",
		"bashful":                                          "bashful",
		"exec<|channel|>commentary":                        "exec<|channel|>commentary",
		"":                                                 "",
	} {
		if got := Meant(name, offered); got != want {
			t.Errorf("%q runs as %q, want %q", name, got, want)
		}
	}
}
