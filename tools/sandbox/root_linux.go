//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// systemPaths are read-only. They are less than /usr, since containers often keep a project in /usr/src.
var systemPaths = strings.Fields(`/bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec
	/usr/share /usr/include /etc/alternatives /dev/null /dev/zero /dev/random /dev/urandom`)

// rootFS is a file system in memory, with read-only parts of the host's in it.
type rootFS struct {
	readable, writable []string
	disk               Limits
	links, files       map[string]string // each one's target or text, by path
	hasProc            bool
}

func shellRoot(python string, readable []string, diskMB int) rootFS {
	return rootFS{
		readable: readable, writable: writable, disk: Limits{DiskMB: diskMB}, hasProc: true,
		links: map[string]string{
			"/dev/fd": "/proc/self/fd", "/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2",
			"/dev/shm": "/tmp", "/usr/local/bin/python": python, "/usr/local/bin/python3": python,
		},
		files: map[string]string{
			"/etc/passwd": fmt.Sprintf("root:x:0:0::/root:/bin/bash\nuser:x:%d:%[1]d::%s:/bin/bash\n", agentID, home),
			"/etc/group":  fmt.Sprintf("root:x:0:\nuser:x:%d:\n", agentID),
			"/etc/hosts":  "127.0.0.1 localhost " + hostName + "\n",
		},
	}
}

// enter builds the file system, and makes it the process's root.
func (r rootFS) enter() error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	// These are taken first, since the new root hides the folder in which it is built.
	trees, links, err := copyMounts(r.readable)
	if err != nil {
		return err
	}
	const draft = "/tmp"
	size := fmt.Sprintf("size=%dm,nr_inodes=%d,mode=755", r.disk.DiskMB, r.disk.files())
	if err := unix.Mount("tmpfs", draft, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOATIME, size); err != nil {
		return err
	}
	unix.Umask(0o022)
	for link, target := range r.links {
		if link != target {
			links[link] = target
		}
	}
	if err := r.populate(draft, trees, links); err != nil {
		return err
	}
	for _, step := range []func() error{
		func() error { return os.Chdir(draft) },
		func() error { return unix.PivotRoot(".", ".") },
		func() error { return unix.Unmount(".", unix.MNT_DETACH) },
		func() error {
			return unix.MountSetattr(unix.AT_FDCWD, "/", 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
		},
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// tree is a read-only copy of the mounts at a path, not yet attached anywhere.
type tree struct {
	path     string
	fd       int
	isFolder bool
}

// copyMounts leaves out what is absent, or inside an earlier path. It keeps /bin → usr/bin and the like as links.
func copyMounts(paths []string) (trees []tree, links map[string]string, err error) {
	links = map[string]string{}
	for i, path := range paths {
		covers := func(earlier string) bool { return strings.HasPrefix(path+"/", earlier+"/") }
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) || slices.ContainsFunc(paths[:i], covers) {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		if target, _ := filepath.EvalSymlinks(path); target != path && slices.Contains(paths, target) {
			links[path] = target
			continue
		}
		fd, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
		if err == nil {
			readOnly := &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID}
			err = unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, readOnly)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
		trees = append(trees, tree{path, fd, info.IsDir()})
	}
	return trees, links, nil
}

func (r rootFS) populate(root string, trees []tree, links map[string]string) error {
	var faults []error
	try := func(path string, err error) {
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path, err))
		}
	}
	folder := func(path string) { try(path, os.MkdirAll(root+path, 0o755)) }
	file := func(path, text string) {
		folder(filepath.Dir(path))
		try(path, os.WriteFile(root+path, []byte(text), 0o644))
	}

	for _, path := range r.writable { // a mount of its own stays writable when the root does not
		folder(path)
		try(path, unix.Mount(root+path, root+path, "", unix.MS_BIND, ""))
	}
	for _, t := range trees {
		if t.isFolder {
			folder(t.path)
		} else {
			file(t.path, "")
		}
		try(t.path, unix.MoveMount(t.fd, "", unix.AT_FDCWD, root+t.path, unix.MOVE_MOUNT_F_EMPTY_PATH))
	}
	for link, target := range links {
		folder(filepath.Dir(link))
		if err := os.Symlink(target, root+link); !errors.Is(err, fs.ErrExist) {
			try(link, err)
		}
	}
	for path, text := range r.files {
		file(path, text)
	}
	if r.hasProc {
		folder("/proc")
		try("/proc", unix.Mount("proc", root+"/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""))
	}
	return errors.Join(faults...)
}
