#include "tools/lab/sandbox/caps.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace stagesim::tools::sandbox {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#else
#error "the sandbox knows the system calls of x86-64 and AArch64"
#endif

/// What the loader, the C++ library and a program that prints and reads files need.
constexpr std::uint32_t allowed_calls[] = {
#if defined(__x86_64__)
    SYS_access,
    SYS_arch_prctl,
    SYS_dup2,
    SYS_readlink,
#endif
    SYS_brk,
    SYS_clock_gettime,
    SYS_clock_nanosleep,
    SYS_close,
    SYS_dup,
    SYS_dup3,
    SYS_execve,
    SYS_exit,
    SYS_exit_group,
    SYS_faccessat,
    SYS_fcntl,
    SYS_fstat,
    SYS_futex,
    SYS_getcwd,
    SYS_getdents64,
    SYS_getpid,
    SYS_getrandom,
    SYS_gettid,
    SYS_lseek,
    SYS_mmap,
    SYS_mprotect,
    SYS_mremap,
    SYS_munmap,
    SYS_newfstatat,
    SYS_openat,
    SYS_pread64,
    SYS_read,
    SYS_readlinkat,
    SYS_rt_sigaction,
    SYS_rt_sigprocmask,
    SYS_rt_sigreturn,
    SYS_set_robust_list,
    SYS_set_tid_address,
    SYS_write,
    SYS_writev};

/// What the runtime adds, to talk to the simulator.
constexpr std::uint32_t calls_of_runtime[] = {SYS_recvfrom, SYS_recvmsg, SYS_sendto};

void lower_limit(decltype(RLIMIT_CPU) resource, rlim_t most, rlim_t grace = 0) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_max = std::min(limit.rlim_max, most + grace);
    limit.rlim_cur = std::min(limit.rlim_max, most);
    if (setrlimit(resource, &limit) != 0) {
        throw Error(fmt::format("cannot cap a submission's resources: {}", std::strerror(errno)));
    }
}

std::vector<sock_filter> system_call_filter(std::span<const std::uint32_t> further_calls) {
    const sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const sock_filter refuse = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM);
    const auto load = [](std::uint32_t offset) {
        return sock_filter BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset);
    };
    const auto skip = [](std::uint32_t value, std::uint8_t if_equal, std::uint8_t otherwise) {
        return sock_filter BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, if_equal, otherwise);
    };
    std::vector<sock_filter> filter{load(offsetof(seccomp_data, arch)), skip(own_architecture, 1, 0), refuse,
                                    load(offsetof(seccomp_data, nr))};
    for (const std::span<const std::uint32_t> calls : {{allowed_calls}, further_calls}) {
        for (const std::uint32_t call : calls) {
            filter.insert(filter.end(), {skip(call, 0, 1), allow});
        }
    }
    // abort() signals its own thread, and no other is to be reached.
    filter.insert(filter.end(), {skip(SYS_tgkill, 0, 3), load(offsetof(seccomp_data, args)),
                                 skip(static_cast<std::uint32_t>(getpid()), 0, 1), allow, refuse});
    return filter;
}

void confine(const Caps& caps, unsigned wall_seconds, std::span<const std::uint32_t> further_calls) {
    impose(caps);
    // Shared mappings do not count as data.
    lower_limit(RLIMIT_AS, caps.memory_bytes);
    alarm(wall_seconds);
    std::vector<sock_filter> filter = system_call_filter(further_calls);
    const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
        throw Error(fmt::format("cannot restrict a submission's system calls: {}", std::strerror(errno)));
    }
}

} // namespace

void impose(const Caps& caps) {
    constexpr rlim_t largest_file = 64 * megabyte;
    // The second's grace lets SIGXCPU come before SIGKILL, and tell the reason.
    lower_limit(RLIMIT_CPU, caps.processor_seconds, 1);
    lower_limit(RLIMIT_DATA, caps.memory_bytes);
    lower_limit(RLIMIT_FSIZE, largest_file);
    lower_limit(RLIMIT_CORE, 0);
}

void confine_recording() {
    confine(recording_caps, recording_wall_seconds, {});
}

void confine_program() {
    confine(program_caps, program_wall_seconds, calls_of_runtime);
}

} // namespace stagesim::tools::sandbox
