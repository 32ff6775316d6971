package chat

import (
	"fmt"
	"testing"
)

func TestACommandWrittenInAReplyIsACall(t *testing.T) {
	for reply, want := range map[string]string{
		"First:\n```bash\nls\n```":               `bash{"command":"ls"} true`,
		"```mswea_bash_command\nls\n```\n":       `bash{"command":"ls"} true`,
		"Thought: go.\n<code>\nprint(1)\n":       `python{"code":"print(1)"} true`,
		"src/a.py\n```python\nx = 1\n```":        `edit_file{"path":"src/a.py","content":"x = 1"} false`,
		"```sh\nls\n```\nThat would list them.":  `bash{"command":"ls"} false`,
		"It printed:\n```\nok\n```\nSo it works": "false",
		"```json\n{}\n```":                       "false",
		"Use <code>ls</code> for that.":          "false",
	} {
		calls, awaited := WrittenCalls(reply)
		got := ""
		for _, call := range calls {
			got += call.Tool + call.Text + " "
		}
		if got += fmt.Sprint(awaited); got != want {
			t.Errorf("%q gives %s, want %s", reply, got, want)
		}
	}
}
