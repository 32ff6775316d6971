//go:build amd64 || arm64

package sandbox

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// allowedCalls affect only the caller, or files that the backend guards. What
// is absent matters most: with no clone there is one process and one thread, for
// root too, so the memory limit is a total. There is also no socket, kill,
// ptrace, prctl, chmod, flock, memfd or io_uring.
var allowedCalls = []uint32{
	// Memory.
	unix.SYS_BRK, unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE,
	// Open files.
	unix.SYS_READ, unix.SYS_READV, unix.SYS_PREAD64, unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_PWRITE64,
	unix.SYS_LSEEK, unix.SYS_FSTAT, unix.SYS_FTRUNCATE, unix.SYS_FSYNC, unix.SYS_GETDENTS64,
	unix.SYS_CLOSE, unix.SYS_CLOSE_RANGE, unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2,
	// Paths.
	unix.SYS_OPENAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2,
	unix.SYS_READLINKAT, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_UMASK,
	unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2,
	// Time and waiting.
	unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_GETTIMEOFDAY, unix.SYS_CLOCK_NANOSLEEP,
	unix.SYS_NANOSLEEP, unix.SYS_SETITIMER, unix.SYS_TIMES, unix.SYS_GETRUSAGE, unix.SYS_FUTEX,
	unix.SYS_PSELECT6, unix.SYS_PPOLL, unix.SYS_SCHED_YIELD, unix.SYS_RESTART_SYSCALL,
	// asyncio, which wakes itself through a pair of sockets.
	unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT,
	unix.SYS_GETSOCKNAME, unix.SYS_SENDTO, unix.SYS_RECVFROM,
	// The process itself.
	unix.SYS_EXECVE, unix.SYS_EXIT, unix.SYS_EXIT_GROUP, unix.SYS_GETRANDOM, unix.SYS_GETRLIMIT, unix.SYS_SETRLIMIT,
	unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID,
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK,
	unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ,
}

// narrowedCalls are allowed only when one argument has one of a few values.
var narrowedCalls = []struct {
	call, argument uint32
	values         []uint32
}{
	// Not F_SETOWN, which signals other processes, nor locks.
	{unix.SYS_FCNTL, 1, []uint32{
		unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL,
	}},
	{unix.SYS_IOCTL, 1, []uint32{unix.TCGETS, fionbio, fionclex, fioclex}},
	// Only its own limits.
	{unix.SYS_PRLIMIT64, 0, []uint32{0}},
	// A datagram pair could also send to a named socket.
	{unix.SYS_SOCKETPAIR, 1, []uint32{unix.SOCK_STREAM | unix.SOCK_CLOEXEC}},
}

const fionbio, fionclex, fioclex = 0x5421, 0x5450, 0x5451

// Offsets into the kernel's struct seccomp_data.
const callOffset, archOffset, argumentsOffset = 0, 4, 16

var (
	allow  = unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}
	refuse = failWith(unix.EPERM)
)

func failWith(errno unix.Errno) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(errno)}
}

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func when(value uint32, then ...unix.SockFilter) []unix.SockFilter {
	test := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: uint8(len(then))}
	return append([]unix.SockFilter{test}, then...)
}

func allowOnly(offset uint32, values []uint32) []unix.SockFilter {
	block := []unix.SockFilter{load(offset)}
	for _, value := range values {
		block = append(block, when(value, allow)...)
	}
	return append(block, refuse)
}

// loadOwnCall refuses another architecture's calls, which have other numbers.
func loadOwnCall() []unix.SockFilter {
	return []unix.SockFilter{
		load(archOffset),
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: auditArch, Jt: 1},
		refuse,
		load(callOffset),
	}
}

// seccompFilter fails every system call that is not listed.
func seccompFilter(alsoAllowed ...uint32) []unix.SockFilter {
	filter := loadOwnCall()
	for _, rule := range narrowedCalls {
		filter = append(filter, when(rule.call, allowOnly(argumentsOffset+8*rule.argument, rule.values)...)...)
	}
	return append(filter, allowOnly(callOffset, slices.Concat(allowedCalls, archCalls, alsoAllowed))...)
}

func loadFilter(filter []unix.SockFilter) error {
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	const set, mode = unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, set, mode, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
