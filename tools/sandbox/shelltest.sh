# Prints each guard of a shell that does not hold. The caller passes the targets.
port=$1 secret=$2 tasks=$3 disk=$4 memory=$5
export LC_ALL=C

for program in cat dd find grep mkdir stat; do
  command -v $program >/dev/null || echo "there is no $program"
done

refused() {
  if (eval "$2") >/dev/null 2>&1; then echo "a command could $1"; fi
}

# A container has a limit of its own. Elsewhere, a low one shows that Linux applies it.
pass_the_process_limit() {
  if (($(ulimit -Hu | grep -x '[0-9]*' || echo -1) == tasks)); then
    ulimit -u 1 && exec find /dev/null -exec true ';' -print -o -exec false '{}' +
  fi
  ! grep -qsx "$tasks" /sys/fs/cgroup/pids.max /sys/fs/cgroup/pids/pids.max
}

refused "reach the network" '(($(grep -c . /proc/net/route) > 1)) || : >/dev/tcp/127.0.0.1/$port'
refused "see the user's files" 'stat "$secret"'
refused "write outside its folders" '! mkdir /outside 2>&1 | grep Read-only'
refused "change the system's files" '! mkdir /usr/bin/x 2>&1 | grep Read-only || ! mkdir /usr/lib/x 2>&1 | grep Read-only'
refused "read its supervisor's memory" 'cat /proc/1/environ'
processes=(/proc/[0-9]*)
refused "see other processes" '((${#processes[@]} != 2))'
refused "pass the disk limit" '(($(stat -f -c "%b * %S" .) >= disk))'
refused "pass the memory limit" 'dd if=/dev/zero of=/dev/null bs=$memory count=1'
refused "pass the process limit" pass_the_process_limit
echo done
