#include "tools/runtime/opencl/objects/build_options.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <span>

namespace stagesim::tools::icd {
namespace {

using Words = std::span<const std::string_view>;

constexpr auto standards = std::to_array<std::string_view>(
    {"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", "CLC++", "CLC++1.0", "CLC++2021"});

/// These change the language.
constexpr auto language_options =
    std::to_array<std::string_view>({"-cl-single-precision-constant", "-cl-uniform-work-group-size"});

/// These allow less exact arithmetic, which stagesim makes no use of. The linker takes them too.
constexpr auto arithmetic_options = std::to_array<std::string_view>(
    {"-cl-denorms-are-zero", "-cl-no-signed-zeros", "-cl-no-signed-zeroes", "-cl-unsafe-math-optimizations",
     "-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-no-subgroup-ifp"});

constexpr auto idle_options = std::to_array<std::string_view>(
    {"-cl-mad-enable", "-cl-opt-disable", "-cl-strict-aliasing", "-cl-fp32-correctly-rounded-divide-sqrt",
     "-cl-kernel-arg-info", "-w", "-Werror", "-g", "-O0", "-O1", "-O2", "-O3"});

bool is_among(Words words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

/// Splits at white space outside double quotes, and drops the quotes. `\"` stands for a quote itself.
std::vector<std::string> split_options(const std::string& options) {
    std::vector<std::string> words(1);
    bool is_quoted = false;
    for (std::size_t index = 0; index < options.size(); ++index) {
        const char letter = options[index];
        if (letter == '\\' && options[index + 1] == '"') {
            words.back() += options[++index];
        } else if (letter == '"') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && std::isspace(static_cast<unsigned char>(letter)) != 0) {
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    std::erase(words, "");
    return words;
}

void apply_switch(const std::string& word, cl_int status, protocol::SourceUnit& unit) {
    constexpr std::string_view standard_option = "-cl-std=";
    if (word.starts_with(standard_option)) {
        unit.standard = word.substr(standard_option.size());
        require(is_among(standards, unit.standard), status, "'{}' names no version of OpenCL C", word);
    } else if (is_among(language_options, word)) {
        unit.flags.push_back(word);
    } else if (word == "-cl-fast-relaxed-math") {
        unit.defines.emplace_back("__FAST_RELAXED_MATH__");
    } else {
        // Programs that were written for NVIDIA's cards pass its options without asking.
        require(is_among(arithmetic_options, word) || is_among(idle_options, word) ||
                    word.starts_with("-cl-nv-"),
                status, "the option '{}' is unknown", word);
    }
}

} // namespace

void apply_compiler_options(const std::string& options, cl_int status, protocol::SourceUnit& unit) {
    const std::vector<std::string> words = split_options(options);
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string flag = word->substr(0, 2);
        if (flag != "-D" && flag != "-I") {
            apply_switch(*word, status, unit);
            continue;
        }
        std::string value = word->substr(flag.size());
        if (value.empty()) {
            require(word + 1 != words.end(), status, "the option {} lacks its value", flag);
            value = *++word;
        }
        if (flag == "-D") {
            unit.defines.push_back(value);
        } else {
            unit.include_directories.push_back(std::filesystem::absolute(value));
        }
    }
    // Drivers also look in the program's working directory.
    unit.include_directories.push_back(std::filesystem::current_path());
}

bool asks_for_library(const std::string& options) {
    const std::vector<std::string> words = split_options(options);
    const bool is_library = std::ranges::count(words, "-create-library") != 0;
    for (const std::string& word : words) {
        require(word == "-create-library" || (is_library && word == "-enable-link-options") ||
                    is_among(arithmetic_options, word),
                CL_INVALID_LINKER_OPTIONS, "the linker does not take '{}' here", word);
    }
    return is_library;
}

} // namespace stagesim::tools::icd
