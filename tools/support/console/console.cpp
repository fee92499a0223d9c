#include "tools/support/console/console.hpp"

#include "sim/report/terminal.hpp"
#include "sim/report/wording.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <cstring>
#include <mutex>

namespace stagesim::tools::console {
namespace {

Monitor shared_monitor;

bool is_capable_terminal(int descriptor) {
    const char* const terminal = std::getenv("TERM");
    return isatty(descriptor) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void request_stop(int /*signal*/) {
    // Should the run not notice in time, the alarm ends the process.
    constexpr useconds_t microseconds_of_grace = 900'000;
    if (!shared_monitor.stop_requested.exchange(true)) {
        ualarm(microseconds_of_grace, 0);
    }
}

/// A line that wrapped could not be erased.
std::size_t progress_columns() {
    winsize size{};
    const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return (is_known ? size.ws_col : sim::report::terminal_columns) - 1;
}

std::string progress_text() {
    if (const std::uint64_t launches = shared_monitor.launches_done; launches != 0) {
        return sim::report::counted(launches, "launch") + " so far";
    }
    return fmt::format("{} of {}", sim::report::grouped(shared_monitor.groups_done),
                       sim::report::counted(shared_monitor.groups_total, "work-group"));
}

void show_progress(const std::stop_token& stop, const std::string& activity) {
    constexpr std::chrono::milliseconds interval{400};
    constexpr std::string_view erase_line = "\r\x1b[K";
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    bool is_shown = false;
    while (!timer.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
        const std::string line = fmt::format("{}: {} (Ctrl-C stops)", activity, progress_text());
        fmt::print(stderr, "{}{}", erase_line, sim::report::fitted(line, progress_columns()));
        is_shown = true;
    }
    if (is_shown) {
        fmt::print(stderr, "{}", erase_line);
    }
}

} // namespace

bool uses_colour(int descriptor) {
    const char* const refusal = std::getenv("NO_COLOR");
    return is_capable_terminal(descriptor) && (refusal == nullptr || *refusal == '\0');
}

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
    }
}

Watch::Watch(std::string activity) : earlier_handler_(std::signal(SIGINT, request_stop)) {
    if (is_capable_terminal(STDERR_FILENO)) {
        display_ = std::jthread(show_progress, std::move(activity));
    }
}

Watch::~Watch() {
    // After Ctrl-C the handler stays, so that a second one cannot cut the partial report short.
    if (!shared_monitor.stop_requested) {
        std::signal(SIGINT, earlier_handler_);
    }
    alarm(0);
}

Monitor& Watch::monitor() {
    return shared_monitor;
}

} // namespace stagesim::tools::console
