#include "tools/support/dsl_files/cache.hpp"

#include "tools/support/process/temporary_directory.hpp"

#include <cstdlib>
#include <fmt/format.h>
#include <fstream>
#include <iterator>
#include <sstream>

namespace stagesim::tools::dsl_files {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cache_folder = "stagesim/recordings-1";
constexpr std::chrono::days kept_for{14};

fs::path cache_directory() {
    if (const char* const cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') {
        return fs::path(cache) / cache_folder;
    }
    const char* const home = std::getenv("HOME");
    return home != nullptr && *home == '/' ? fs::path(home) / ".cache" / cache_folder : fs::path();
}

std::string digest(const std::string& text) {
    return fmt::format("{:016x}", std::hash<std::string>()(text));
}

} // namespace

CompileCache::CompileCache(const std::vector<std::string>& command)
    : directory_(cache_directory()), search_(command) {
    std::string text = fs::current_path();
    for (const std::string& value : search_path_variables()) {
        text += '\0' + value;
    }
    for (const std::string& word : command) {
        text += '\0' + word;
    }
    key_ = digest(text);
}

std::optional<fs::path> CompileCache::entry_for(const std::vector<fs::path>& inputs) const {
    std::ostringstream contents;
    HeaderSearch search = search_;
    for (const fs::path& input : inputs) {
        const std::ifstream file(input, std::ios::binary);
        if (!file) {
            return std::nullopt;
        }
        std::ostringstream text;
        text << file.rdbuf();
        contents << input << text.view();
        search.add_input(input, text.view());
    }
    for (const fs::path& candidate : search.candidates()) {
        contents << candidate;
    }
    return directory_ / (key_ + "-" + digest(contents.str()));
}

std::optional<Compiled> CompileCache::find() const {
    if (directory_.empty()) {
        return std::nullopt;
    }
    std::ifstream list(directory_ / key_);
    const std::vector<fs::path> inputs(std::istream_iterator<fs::path>(list), {});
    const std::optional<fs::path> entry = entry_for(inputs);
    std::error_code unreadable;
    return entry && fs::exists(*entry, unreadable) ? std::optional(Compiled{*entry, inputs}) : std::nullopt;
}

void CompileCache::store(const Compiled& compiled) const try {
    const std::optional<fs::path> entry = entry_for(compiled.inputs);
    if (directory_.empty() || !entry || compiled.inputs.empty()) {
        return;
    }
    const auto now = fs::file_time_type::clock::now();
    for (const fs::path& input : compiled.inputs) {
        // Saved during the compilation, it may not be what the compiler read.
        if (const auto saved = fs::last_write_time(input); saved > started_ && saved <= now) {
            return;
        }
    }
    fs::create_directories(directory_);
    remove_old_entries();
    const process::TemporaryDirectory staging(directory_);
    std::ofstream list(staging.path() / "inputs");
    std::copy(compiled.inputs.begin(), compiled.inputs.end(), std::ostream_iterator<fs::path>(list, "\n"));
    list.close();
    fs::copy_file(compiled.executable, staging.path() / "executable");
    fs::rename(staging.path() / "executable", *entry);
    fs::rename(staging.path() / "inputs", directory_ / key_);
} catch (const std::runtime_error&) {
    // The next run compiles again.
    return;
}

void CompileCache::remove_old_entries() const {
    std::error_code raced;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory_)) {
        if (entry.last_write_time(raced) < started_ - kept_for && !raced) {
            fs::remove_all(entry, raced);
        }
    }
}

} // namespace stagesim::tools::dsl_files
