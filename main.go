// Command examen runs controlled experiments on what a system prompt does to a
// language model.
package main

import (
	"os"

	"examen/tools/sandbox"
	"examen/ui/cli"
)

func main() {
	sandbox.Init()
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
