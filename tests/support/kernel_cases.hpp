#pragma once

#include "sim/inputs/text.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <vector>

// The kernels under tests/ carry their launch and their right answer in comments: see tests/cases/README.md.
namespace stagesim::test_support {

/// What follows `prefix` on each line that has it, by line number.
inline std::map<unsigned, std::string> texts_after(const std::string& source, std::string_view prefix) {
    std::map<unsigned, std::string> texts;
    unsigned number = 0;
    for (const std::string_view line : sim::inputs::split(source, '\n')) {
        ++number;
        if (const std::size_t start = line.find(prefix); start != std::string_view::npos) {
            texts[number] = sim::inputs::trim(line.substr(start + prefix.size()));
        }
    }
    return texts;
}

struct KernelCase {
    /// The value of each line `// KEY: VALUE`.
    std::vector<std::string> values(const std::string& key) const {
        std::vector<std::string> found;
        for (const auto& [line, text] : texts_after(source, "// " + key + ":")) {
            found.push_back(text);
        }
        return found;
    }

    std::string launch() const { return values("launch").at(0); }
    std::string expected() const { return values("expect").at(0); }
    /// Whether its launch is a range, for `stagesim verify`.
    bool is_range() const { return values("command") == std::vector<std::string>{"verify"}; }
    bool is_clean() const { return expected() == "clean"; }
    bool is_refused() const { return expected() == "refused"; }

    std::filesystem::path path;
    std::string source;
};

inline std::vector<KernelCase> kernel_cases() {
    std::vector<KernelCase> cases;
    for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/cases")) {
        const std::filesystem::path& path = entry.path();
        // The sources beside a .ptx file are only there to be quoted.
        const bool is_source = path.extension() == ".cl" || path.extension() == ".cu";
        if (path.parent_path().filename() == "ptx" ? path.extension() == ".ptx" : is_source) {
            cases.push_back({path, sim::inputs::read_text(path)});
        }
    }
    std::ranges::sort(cases, {}, &KernelCase::path);
    return cases;
}

} // namespace stagesim::test_support
