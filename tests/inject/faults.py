"""The faults that a run can meet, and how to make one happen: by LD_PRELOAD, strace or prlimit."""
import bisect
import collections
import re
from dataclasses import dataclass

from support import BUILD

# What each system call's manual page says that it can fail with, in a program that is right.
# A call that is in neither table fails with ENOMEM.
ERRORS = {
    **dict.fromkeys(["read", "pread64"], ["EIO", "EINTR"]),
    **dict.fromkeys(["write", "pwrite64", "pwritev"], ["ENOSPC", "EINTR"]),
    **dict.fromkeys(["recvfrom", "sendto"], ["ETIMEDOUT", "EINTR", "EAGAIN"]),
    **dict.fromkeys(["openat", "socket", "socketpair", "pipe2", "epoll_create1", "eventfd2",
                     "memfd_create", "signalfd4", "dup2", "dup3"], ["EMFILE"]),
    **dict.fromkeys(["close", "ftruncate", "fchmod", "rename", "unlink"], ["EIO"]),
    **dict.fromkeys(["clone", "clone3"], ["EAGAIN"]),
    **dict.fromkeys(["epoll_wait", "wait4"], ["EINTR"]),
    "poll": ["ENOMEM", "EINTR"],
    "epoll_ctl": ["ENOSPC"],
    "accept4": ["EMFILE", "ECONNABORTED", "EPERM"],
    "connect": ["ENETUNREACH"],
    "ioctl": ["ENOTTY"],
}
CANNOT_FAIL = set("""
    execve exit exit_group brk futex getpid gettid getppid getuid geteuid getgid getegid umask lseek
    rt_sigaction rt_sigprocmask rt_sigreturn set_robust_list rseq sched_yield sched_getaffinity
    clock_gettime prlimit64 sysinfo uname kill waitid setpgid prctl shutdown""".split())
# Nor can these. strace would not even close a pipe, which Linux does whatever close() returns.
NEVER_FAILS = re.compile(r"(read|write)\(\d+<anon_inode|close\(\d+<(pipe|socket)|F_[GS]ETF[LD]")


@dataclass(frozen=True)
class Fault:
    call: str  # "malloc", a system call, or "limit": the address space is `number` KiB
    number: int  # from 1; strace counts in each thread and process by itself
    error: str = "ENOMEM"
    lasts: bool = False  # every later call fails too

    def __str__(self):
        return f"{self.call} {self.when()} {self.error}"

    def when(self):
        return f"{self.number}{'+' * self.lasts}"

    def prefix(self):
        """The words to put before a command."""
        if self.call == "malloc":
            return preloading(f"FAIL_ALLOCATION={self.when()}")
        if self.call == "limit":
            return ["prlimit", f"--as={self.number * 1024}"]
        return stracing("/dev/null", f"--trace={self.call}",
                        f"--inject={self.call}:error={self.error}:when={self.when()}")


def preloading(setting):
    return ["env", f"LD_PRELOAD={BUILD}/failing_malloc.so", setting]


def stracing(log, *options):
    """Follows threads and forks, but not other programs, such as gnuplot."""
    return ["strace", "-f", "--detach-on=execve", "--quiet=all", "-o", str(log), *options]


def allocation_faults(run, scratch):
    """`run` runs the case after the words that it is given."""
    run(preloading(f"COUNT_ALLOCATIONS={scratch}"))
    return [Fault("malloc", number + 1, lasts=lasts)
            for number in range(int(scratch.read_text())) for lasts in [False, True]]


def limit_faults(run):
    """From the least room in which the program starts at all, in steps that grow."""
    def starts(kib):
        errors = run(["env", "LD_DEBUG=libs", *Fault("limit", kib).prefix()]).errors
        return errors.count(b"transferring control") >= 2  # to prlimit, and then to the program

    least = bisect.bisect(range(65536), False, 1024, key=starts)
    return [Fault("limit", least + 8 * step * step) for step in range(1, 64)]


def system_call_faults(run, scratch):
    """Leaves out the dynamic loader's calls, the last of which gives back its cache."""
    run(stracing(scratch, "--decode-fds=path"))
    counts, faults, spared, is_loaded = collections.Counter(), [], set(), False
    for thread, call, line in re.findall(r"^(\d+) +(?=(\w+)\()(.*)", scratch.read_text(), re.M):
        counts[thread, call] += 1
        number = counts[thread, call]
        if not is_loaded or NEVER_FAILS.search(line):
            spared.add((call, number))
        elif call not in CANNOT_FAIL:
            faults += [Fault(call, number, error) for error in ERRORS.get(call, ["ENOMEM"])]
        is_loaded |= call == "munmap"
    return [fault for fault in dict.fromkeys(faults) if (fault.call, fault.number) not in spared]
