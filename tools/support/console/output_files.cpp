#include "tools/support/console/output_files.hpp"

#include "tools/support/console/console.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <csignal>
#include <cstring>
#include <fstream>
#include <list>
#include <sstream>

namespace stagesim::tools::console {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_output(const fs::path& path, std::string_view cause) {
    throw Error(fmt::format("cannot write {}: {}", path.string(), cause));
}

/// Past symbolic links, which a rename would otherwise replace.
fs::path real_path(const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path));
}

/// It sees through symbolic and hard links, and compares by name what does not exist yet.
void refuse_if_same(const fs::path& output, const fs::path& other, std::string_view role) {
    std::error_code absent;
    if (fs::equivalent(output, other, absent) ||
        (!fs::exists(output) && real_path(other) == real_path(output))) {
        refuse_output(output, fmt::format("this run already uses it as {}; choose another name", role));
    }
}

/// A flag whose value was forgotten takes the next file for it, which the run then does not know as an input.
bool is_named_like_source(const fs::path& path) {
    constexpr std::array extensions{".c",  ".cc",  ".cl",  ".clh", ".cpp", ".cu",  ".cuh", ".cxx", ".h",
                                    ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ptx", ".sim", ".toml"};
    std::string extension = path.extension();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return std::ranges::count(extensions, extension) > 0;
}

void write_through(const fs::path& path, const fs::path& shown, const OutputFiles::Writer& writer) {
    std::ofstream stream(path, std::ios::binary);
    writer(stream);
    stream.close();
    if (!stream) {
        refuse_output(shown, std::strerror(errno));
    }
}

std::atomic<int> deferred_signal = 0;

/// While it lives, a signal that would end the process waits, so that no draft is left behind.
class DeferredSignals {
public:
    DeferredSignals() {
        for (std::size_t index = 0; index < signals.size(); ++index) {
            earlier_[index] = std::signal(signals[index], [](int number) { deferred_signal = number; });
        }
    }
    DeferredSignals(const DeferredSignals&) = delete;
    DeferredSignals& operator=(const DeferredSignals&) = delete;
    ~DeferredSignals() {
        for (std::size_t index = 0; index < signals.size(); ++index) {
            std::signal(signals[index], earlier_[index]);
        }
        // A file that grew past its limit is reported as an Error instead.
        if (const int number = deferred_signal.exchange(0); number != 0 && number != SIGXFSZ) {
            std::raise(number);
        }
    }

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGXFSZ};

    std::array<void (*)(int), signals.size()> earlier_{};
};

/// A file beside the one that it is to replace. It is removed unless it does.
class Draft {
public:
    explicit Draft(const fs::path& target)
        : target_(real_path(target)), path_(fmt::format("{}.{}.part", target_.string(), getpid())) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }

    const fs::path& path() const { return path_; }

    void replace_target() const {
        if (fs::exists(target_)) {
            fs::permissions(path_, fs::status(target_).permissions());
        }
        fs::rename(path_, target_);
    }

private:
    fs::path target_;
    fs::path path_;
};

} // namespace

void OutputFiles::protect(const std::vector<fs::path>& inputs) {
    for (const fs::path& input : inputs) {
        if (!inputs_.insert(input).second) {
            continue;
        }
        for (const fs::path& output : outputs_) {
            refuse_if_same(output, input, "an input");
        }
    }
}

void OutputFiles::reserve(const fs::path& path) {
    if (fs::is_directory(path) || !path.has_filename()) {
        refuse_output(path, "it is a folder; name a file in it");
    }
    if (fs::is_other(path)) {
        return;
    }
    const fs::path real = real_path(path);
    if (access((real.parent_path() / ".").c_str(), W_OK) != 0 ||
        (fs::exists(real) && access(real.c_str(), W_OK) != 0)) {
        refuse_output(path, errno == ENOENT ? "its folder does not exist" : std::strerror(errno));
    }
    for (const fs::path& input : inputs_) {
        refuse_if_same(path, input, "an input");
    }
    for (const fs::path& output : outputs_) {
        refuse_if_same(path, output, "another output");
    }
    if (fs::exists(real) && path != replaceable_source_ &&
        (is_named_like_source(path) || is_named_like_source(real))) {
        refuse_output(path, "that would replace a source file; give the output a name of its own");
    }
    outputs_.push_back(path);
}

void OutputFiles::add(const fs::path& path, Writer writer) {
    if (path.empty()) {
        return;
    }
    if (path == "-" || path == "/dev/stdout") {
        if (takes_standard_output()) {
            throw Error("only one output can go to standard output: give the others a file each");
        }
        standard_output_ = std::move(writer);
        return;
    }
    reserve(path);
    files_.push_back({path, std::move(writer)});
}

void OutputFiles::add_text(const fs::path& path, std::function<std::string()> text) {
    add(path, [text = std::move(text)](std::ostream& stream) { stream << text(); });
}

void OutputFiles::commit() const {
    // A pipe or a device cannot be replaced, only written to. Its reader may block or go away, so it is
    // served while there is no draft.
    for (const File& file : files_) {
        if (fs::is_other(file.path)) {
            write_through(file.path, file.path, file.writer);
        }
    }
    if (standard_output_) {
        std::ostringstream stream;
        standard_output_(stream);
        print(stream.view());
    }
    const DeferredSignals deferred;
    std::list<Draft> drafts;
    for (const File& file : files_) {
        if (!fs::is_other(file.path)) {
            write_through(drafts.emplace_back(file.path).path(), file.path, file.writer);
        }
    }
    for (const Draft& draft : drafts) {
        draft.replace_target();
    }
}

} // namespace stagesim::tools::console
