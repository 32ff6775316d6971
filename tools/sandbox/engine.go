package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// engine is the command of Docker or Podman, with any first arguments.
type engine struct {
	words    []string
	isPodman bool // which may also go by the name of docker
}

func (e engine) String() string { return strings.Join(e.words, " ") }

// findEngine takes the one that EXAMEN_CONTAINER names, or else the first that answers.
func findEngine(ctx context.Context) (engine, error) {
	candidates := [][]string{{"docker"}, {"podman"}}
	fault := errors.New("there is no container engine. Install Docker or Podman")
	if named := strings.Fields(os.Getenv("EXAMEN_CONTAINER")); len(named) > 0 {
		candidates, fault = [][]string{named}, fmt.Errorf("EXAMEN_CONTAINER names %s, which is not installed", named[0])
	}
	for _, words := range candidates {
		if _, err := exec.LookPath(words[0]); err != nil {
			continue
		}
		e := engine{words: words}
		patience, cancel := context.WithTimeout(ctx, startTime)
		version, err := e.ask(patience, nil, "version")
		cancel()
		if err == nil {
			client, _, _ := strings.Cut(version, "Server:") // the options are the client's
			e.isPodman = strings.Contains(client, "Podman")
			return e, nil
		}
		fault = fmt.Errorf("%s does not answer (%w). Start it", e, err)
	}
	return engine{}, fault
}

func (e engine) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, e.words[0], slices.Concat(e.words[1:], args)...)
	cmd.WaitDelay = time.Second
	return cmd
}

// ask runs one of the engine's commands. Its error is what the engine said.
func (e engine) ask(ctx context.Context, input io.Reader, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := e.command(ctx, args...)
	cmd.Stdin, cmd.Stderr = input, &complaint
	output, err := cmd.Output()
	if words := strings.Fields(complaint.String()); err != nil && len(words) > 0 {
		err = fmt.Errorf("%.300s", strings.Join(words, " "))
	}
	return string(output), err
}

// image is what an engine knows of one.
type image struct {
	ID     string
	Config struct {
		Env     []string
		Volumes map[string]struct{}
	}
}

func (e engine) inspect(ctx context.Context, name string) (image, error) {
	var found [1]image
	text, err := e.ask(ctx, nil, "image", "inspect", "--", name)
	if err != nil {
		return image{}, err
	}
	err = json.Unmarshal([]byte(text), &found)
	return found[0], err
}
