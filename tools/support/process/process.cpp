#include "tools/support/process/process.hpp"

#include <stagesim/error.hpp>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stagesim::tools::process {
namespace {

class Pipe {
public:
    Pipe() {
        if (pipe2(ends_.data(), O_CLOEXEC) != 0) {
            throw Error(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
        }
    }
    ~Pipe() {
        close(ends_[0]);
        close_writing_end();
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    int reading_end() const { return ends_[0]; }
    int writing_end() const { return ends_[1]; }
    void close_writing_end() {
        if (ends_[1] >= 0) {
            close(ends_[1]);
            ends_[1] = -1;
        }
    }

private:
    std::array<int, 2> ends_{};
};

std::vector<char*> pointers_to(std::vector<std::string>& command) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    return arguments;
}

/// The child leads a process group, so that whatever it starts can be ended with it.
pid_t spawn(std::vector<std::string> command, const Pipe& output, const Pipe& errors) {
    std::vector<char*> arguments = pointers_to(command);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output.writing_end(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, errors.writing_end(), STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    pid_t child = 0;
    const int failure =
        posix_spawnp(&child, arguments.front(), &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (failure != 0) {
        throw Error(fmt::format("cannot start '{}': {}", command.front(), std::strerror(failure)));
    }
    return child;
}

/// Leaves the child unreaped, so that its number cannot pass to another process yet.
bool has_ended(pid_t child) {
    siginfo_t state{};
    return waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

/// Takes what a stream has ready, and stops watching it at its end.
void take(pollfd& stream, std::string& text) {
    if (stream.revents == 0) {
        return;
    }
    std::array<char, 65536> chunk{};
    const ssize_t count = read(stream.fd, chunk.data(), chunk.size());
    if (count > 0) {
        text.append(chunk.data(), count);
    } else if (count == 0 || errno != EINTR) {
        stream.fd = -1;
    }
}

ProcessResult::Ending watch(pid_t child, std::array<pollfd, 2> streams, const ProcessOptions& options,
                            ProcessResult& result) {
    const auto deadline = std::chrono::steady_clock::now() + options.timeout;
    while (std::chrono::steady_clock::now() < deadline) {
        const bool is_over = has_ended(child);
        // Closed streams mean that the end is near.
        const int patience_in_ms = streams[0].fd < 0 && streams[1].fd < 0 ? 1 : 50;
        const int ready = poll(streams.data(), streams.size(), is_over ? 0 : patience_in_ms);
        if (ready == 0 && is_over) {
            return ProcessResult::Ending::exited;
        }
        if (ready > 0) {
            take(streams[0], result.output);
            take(streams[1], result.errors);
        }
        if (result.output.size() + result.errors.size() > options.output_bytes) {
            return ProcessResult::Ending::wrote_too_much;
        }
    }
    return ProcessResult::Ending::timed_out;
}

} // namespace

ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options) {
    Pipe output;
    Pipe errors;
    const pid_t child = spawn(command, output, errors);
    output.close_writing_end();
    errors.close_writing_end();

    ProcessResult result;
    result.ending = watch(child, {{{output.reading_end(), POLLIN, 0}, {errors.reading_end(), POLLIN, 0}}},
                          options, result);
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    int state = 0;
    while (waitpid(child, &state, 0) < 0 && errno == EINTR) {
    }
    if (result.ending == ProcessResult::Ending::exited && WIFSIGNALED(state)) {
        result.ending = ProcessResult::Ending::signalled;
    }
    result.status = WIFSIGNALED(state) ? WTERMSIG(state) : WEXITSTATUS(state);
    return result;
}

void become(std::vector<std::string> command) {
    execvp(command.at(0).c_str(), pointers_to(command).data());
    const char* const cause = std::strerror(errno);
    throw Error(fmt::format("cannot start '{}': {}", command.front(), cause));
}

} // namespace stagesim::tools::process
