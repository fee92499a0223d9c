#include "isa/frontends/ptx/file/source_map.hpp"

#include <fstream>
#include <set>

namespace stagesim::isa::ptx {
namespace {

namespace fs = std::filesystem;

/// A report quotes the file, so a `.file` directive must not bring any other kind into it.
bool is_source_code(const fs::path& path) {
    static const std::set<fs::path> extensions{".py", ".cu", ".cuh", ".c",   ".cc", ".cpp", ".cxx",
                                               ".h",  ".hh", ".hpp", ".inl", ".cl", ".jl",  ".rs"};
    return extensions.contains(path.extension());
}

} // namespace

std::optional<std::string> text_of_file(const fs::path& path) {
    constexpr std::uintmax_t most_bytes = 64 << 20;
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored) || fs::file_size(path, ignored) > most_bytes) {
        return std::nullopt;
    }
    std::ifstream stream(path, std::ios::binary);
    return stream ? std::optional(std::string(std::istreambuf_iterator<char>(stream), {})) : std::nullopt;
}

SourceMap::SourceMap(Builder& builder, const File& file) : builder_(builder), file_(file) {
    builder.program().files = {{file.path, file.text}};
    builder.program().files_read = {file.path};
}

std::optional<std::uint32_t> SourceMap::file_at_hand(std::uint64_t number) {
    const auto [entry, is_new] = positions_of_files_.try_emplace(number);
    const auto named = file_.sources.find(number);
    if (!is_new || named == file_.sources.end() || !is_source_code(named->second)) {
        return entry->second;
    }
    Program& program = builder_.program();
    const fs::path folder = fs::path(file_.path).parent_path();
    for (const fs::path& path : {folder / named->second, folder / fs::path(named->second).filename()}) {
        if (std::optional<std::string> text = text_of_file(path)) {
            program.files.push_back({path, std::move(*text)});
            program.files_read.push_back(path);
            return entry->second = program.files.size() - 1;
        }
    }
    return std::nullopt;
}

std::optional<LocationId> SourceMap::inlining_call(const SourceLine& directive,
                                                   std::optional<LocationId> call) {
    if (directive.inlined_at) {
        const auto known = last_locations_.find(*directive.inlined_at);
        return known != last_locations_.end() ? known->second : locate({*directive.inlined_at}, call);
    }
    for (const auto& [number, path] : file_.sources) {
        if (directive.commented_call && fs::path(path).filename() == directive.commented_call->first) {
            return locate({{number, directive.commented_call->second}}, call);
        }
    }
    return call;
}

std::optional<LocationId> SourceMap::locate(const SourceLine& directive, std::optional<LocationId> call) {
    const auto [number, line, column] = directive.position;
    std::optional<LocationId> location = inlining_call(directive, call);
    if (const std::optional<std::uint32_t> file = file_at_hand(number)) {
        location = builder_.intern({*file, line, column, location});
    }
    return last_locations_[directive.position] = location;
}

LocationId SourceMap::locate_in_ptx(std::uint32_t line, std::optional<LocationId> call) {
    return builder_.intern({0, line, 0, call});
}

} // namespace stagesim::isa::ptx
