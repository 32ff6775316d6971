// Command supervisor is the part of examen that runs inside a container, for
// machines whose own examen cannot run there.
package main

import "examen/tools/sandbox"

func main() { sandbox.Init() }
