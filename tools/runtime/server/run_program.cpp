#include "tools/runtime/server/run_program.hpp"

#include "tools/runtime/server/connection.hpp"
#include "tools/support/installation/installation.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <list>
#include <thread>

namespace stagesim::tools::server {
namespace {

constexpr int first_signal_status = 128;
/// A signal may reach another thread, so the wait for a request looks up this often.
constexpr int poll_milliseconds = 200;

Monitor monitor;

void request_stop(int /*signal*/) {
    monitor.stop_requested = true;
}

/// The running program. It is killed if it has not ended by itself.
class Child {
public:
    Child(const std::vector<std::string>& command, std::string name) {
        std::vector<std::string> words = command;
        words.front() = std::move(name);
        std::vector<char*> arguments(words.size() + 1);
        std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
        if (const int error =
                posix_spawnp(&id_, command.front().c_str(), nullptr, nullptr, arguments.data(), environ)) {
            throw Error(fmt::format("cannot start {}: {}. Give a CUDA source file, or a program",
                                    command.front(), std::strerror(error)));
        }
        waiter_ = std::jthread([this] {
            // The process is left unreaped, so that its number cannot come to mean another.
            while (waitid(P_PID, id_, &end_, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
            }
            eventfd_write(ended_.descriptor(), 1);
        });
    }
    ~Child() {
        stop();
        waitpid(id_, nullptr, 0);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// It becomes readable when the program has ended.
    int descriptor() const { return ended_.descriptor(); }

    const siginfo_t& stop() {
        if (waiter_.joinable()) {
            kill(id_, SIGKILL);
            waiter_.join();
        }
        return end_;
    }

private:
    pid_t id_ = 0;
    siginfo_t end_{};
    protocol::Channel ended_{eventfd(0, EFD_CLOEXEC)};
    std::jthread waiter_;
};

/// Tells the program where the simulator listens, and makes ours the only OpenCL platform that it finds.
void set_environment(const std::filesystem::path& folder) {
    setenv(protocol::socket_variable, (folder / "socket").c_str(), 1);
    std::filesystem::create_directory(folder / "vendors");
    std::ofstream(folder / "vendors/stagesim.icd")
        << installation::runtime_library(installation::opencl_platform).string() << '\n';
    setenv("OCL_ICD_VENDORS", (folder / "vendors/").c_str(), 1);
    unsetenv("OCL_ICD_FILENAMES");
}

class Server {
public:
    Server(const std::filesystem::path& socket, Process model)
        : listener_(protocol::listen_at(socket)), model_(std::move(model)) {
        if (listener_.descriptor() < 0) {
            throw Error(fmt::format("cannot listen at {}: {}. Set TMPDIR to a folder with a short path",
                                    socket.string(), std::strerror(errno)));
        }
    }

    void serve_until_end_of(const Child& child) {
        while (!monitor.stop_requested) {
            std::vector<pollfd> watched{{child.descriptor(), POLLIN}, {listener_.descriptor(), POLLIN}};
            for (const Connection* const connection : open_) {
                watched.push_back({connection->descriptor(), POLLIN});
            }
            poll(watched.data(), watched.size(), poll_milliseconds);
            std::erase_if(open_, [&](Connection* connection) {
                return std::ranges::find(watched, connection->descriptor(), &pollfd::fd)->revents != 0 &&
                       !connection->serve();
            });
            if (watched[1].revents != 0) {
                const int descriptor = accept4(listener_.descriptor(), nullptr, nullptr, SOCK_CLOEXEC);
                open_.push_back(&connections.emplace_back(
                    descriptor, Process{model_.options, model_.device, model_.profiles, model_.verdict}));
            }
            if (watched[0].revents != 0) {
                return;
            }
        }
    }

    /// Those that have closed stay, since their failures are judged at the end.
    std::list<Connection> connections;

private:
    protocol::Channel listener_;
    Process model_;
    std::vector<Connection*> open_;
};

std::string ending_of(const siginfo_t& end, Server& server) {
    if (end.si_code == CLD_EXITED) {
        return end.si_status == 0 ? "" : fmt::format("ended with status {}.", end.si_status);
    }
    const std::string last = server.connections.empty() ? "" : server.connections.back().last_command();
    return fmt::format("crashed ({}){}.", strsignal(end.si_status),
                       last.empty() ? "" : ", some time after " + last);
}

} // namespace

ProgramRun run_program(const std::vector<std::string>& command, const std::string& name, Options options,
                       bool profiles) {
    options.monitor = &monitor;
    options.device = options.device.empty() ? sim::devices::default_device : options.device;
    const sim::devices::Device device = sim::devices::load_device(options.device, options.device_changes);
    const process::TemporaryDirectory folder;
    Verdict verdict;
    Server server(folder.path() / "socket", {options, device, profiles, verdict});
    set_environment(folder.path());
    std::signal(SIGINT, request_stop);
    std::signal(SIGTERM, request_stop);

    ProgramRun run;
    Child child(command, name);
    try {
        server.serve_until_end_of(child);
    } catch (const Error& problem) {
        run.problem = problem.what();
    }
    const siginfo_t& end = child.stop();
    const bool was_stopped = monitor.stop_requested || !run.problem.empty();
    run.status = end.si_status + (end.si_code == CLD_EXITED ? 0 : first_signal_status);
    for (Connection& connection : server.connections) {
        connection.conclude(run.status == 0 || was_stopped);
    }
    run.report = verdict.report(options);
    run.report.device = device.name;
    run.report.interrupted = monitor.stop_requested;
    run.report.finished = run.report.finished && !was_stopped && end.si_code == CLD_EXITED;
    if (!run.report.interrupted) {
        run.report.program_ending = was_stopped ? "was stopped: " + run.problem : ending_of(end, server);
    }
    if (!run.report.launches.empty() || !run.report.findings.empty() || !run.report.program_ending.empty()) {
        run.report.kernel = std::filesystem::path(name).filename();
    }
    return run;
}

} // namespace stagesim::tools::server
