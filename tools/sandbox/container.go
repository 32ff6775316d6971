package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const (
	supervisorFolder = "/.init"
	containerName    = supervisorFolder + "/start" // the supervisor's first name in a container
	hostsSecret      = "examen-hosts"
)

// shells tries each supervisor that this machine has, until one passes the self-test in the image.
func (e engine) shells(ctx context.Context, name string, limits Limits) (*Shells, error) {
	found, err := e.inspect(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("%s has no image %s. Build it, or fetch it with `%[1]s pull %[2]s`", e, name)
	}
	if e.isPodman { // which would otherwise copy the host's /etc/hosts
		hosts := strings.NewReader("127.0.0.1 localhost " + hostName + "\n")
		_, _ = e.ask(ctx, hosts, "secret", "create", hostsSecret, "-") // it is there from the second time on
	}
	var fault error
	for _, find := range linuxSupervisors() {
		var shells *Shells
		path, err := find(ctx)
		if err == nil {
			shells, err = e.shellsWith(ctx, path, found, limits)
		}
		if err == nil {
			shells.Image = name
			return shells, nil
		}
		if fault == nil {
			fault = err
		}
	}
	return nil, fmt.Errorf("cannot confine a shell in the image %s: %w", name, fault)
}

func (e engine) shellsWith(ctx context.Context, supervisor string, in image, limits Limits) (*Shells, error) {
	volume, err := e.install(ctx, supervisor, in)
	if err != nil {
		return nil, err
	}
	s := newShells(limits, in.Config.Env)
	s.Engine, s.ImageID, s.InContainer = e.String(), strings.TrimPrefix(in.ID, "sha256:"), true
	options := slices.Concat(confined, e.ownOptions(), e.limited(s.Limits, in), []string{
		"--user", fmt.Sprintf("%d:%[1]d", agentID), "--hostname", hostName,
		"--volume", volume + ":" + supervisorFolder + ":ro", "--entrypoint", containerName,
	})
	s.supervisor = func() (*exec.Cmd, func()) {
		name := "examen-" + strings.ToLower(rand.Text())
		cmd := e.command(context.Background(), append(slices.Clip(options), "--name", name, in.ID)...)
		detach(cmd)
		return cmd, func() {
			ctx, cancel := context.WithTimeout(context.Background(), startTime)
			defer cancel()
			_, _ = e.ask(ctx, nil, "kill", name) // it may have ended
		}
	}
	return s, s.selfTest(ctx)
}

// confined starts a container that ends, and is removed, when its input closes.
var confined = strings.Fields(`run --rm --interactive --pull never --log-driver none --init=false --no-healthcheck
	--network none --read-only --cap-drop all --security-opt no-new-privileges --workdir /`)

func (e engine) ownOptions() []string {
	if !e.isPodman {
		return nil
	}
	return []string{
		"--read-only-tmpfs=false", "--no-hosts", "--secret", hostsSecret + ",target=/etc/hosts",
		"--passwd-entry", fmt.Sprintf("user:x:%d:%[1]d::%s:/bin/bash", agentID, home),
	}
}

// limited has the engine back up the limits that the supervisor keeps.
func (e engine) limited(l Limits, in image) []string {
	// The files are in memory too, and the supervisor copies those that change.
	memoryMB := l.MemoryMB + 4*l.DiskMB + 128
	options := []string{"--pids-limit", fmt.Sprint(l.tasks()), "--memory", fmt.Sprint(memoryMB, "m")}
	owned := fmt.Sprintf("uid=%d,gid=%[1]d,noatime", agentID)
	if e.isPodman {
		owned = "U,notmpcopyup"
	}
	for _, folder := range writable {
		options = append(options, "--tmpfs", fmt.Sprintf("%s:exec,mode=755,size=%dm,%s", folder, l.DiskMB, owned))
	}
	for _, folder := range slices.Sorted(maps.Keys(in.Config.Volumes)) { // each would be a disk with no limit
		if !slices.Contains(writable, strings.TrimSuffix(folder, "/")) {
			options = append(options, "--tmpfs", folder+":ro")
		}
	}
	return options
}

// install puts a supervisor in a volume, which works even where the engine cannot see this machine's files.
func (e engine) install(ctx context.Context, supervisor string, using image) (volume string, err error) {
	program, err := os.ReadFile(supervisor)
	if err != nil {
		return "", err
	}
	volume = fmt.Sprintf("examen-%.8x", sha256.Sum256(program))
	const script = `[ -x "$1" ] || { cat >"$2" && [ "$(wc -c <"$2")" = "$3" ] && chmod 755 "$2" && mv "$2" "$1"; }`
	_, err = e.ask(ctx, bytes.NewReader(program), slices.Concat(confined, []string{
		"--user", "0", "--volume", volume + ":" + supervisorFolder, "--entrypoint", "bash", using.ID,
		"-c", script, "bash", containerName, containerName + rand.Text(), fmt.Sprint(len(program)),
	})...)
	if err != nil {
		return "", fmt.Errorf("%s cannot run bash in it: %w", e, err)
	}
	return volume, nil
}
