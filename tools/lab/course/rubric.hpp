#pragma once

#include <stagesim/settings.hpp>

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

// A lab's rubric.toml; docs/guides/teachers.md describes each field.
namespace stagesim::tools::course {

struct Language {
    /// As a rubric names it.
    std::string_view name;
    std::string_view extension;
};

inline constexpr auto languages =
    std::to_array<Language>({{"dsl", ".cpp"}, {"opencl", ".cl"}, {"cuda", ".cu"}});

/// Throws an Error that lists the names.
const Language& find_language(std::string_view name);

/// Sizes, contents and expected contents are formulas.
struct BufferRule {
    std::string name;
    bool is_float = false;
    std::string size;
    /// Empty for distinct values.
    std::string fill;
    /// Empty for an input, which must stay as it is.
    std::string expected;
    /// Relative to the expected value, or to 1 if that is smaller.
    double tolerance = 0;
};

struct Case {
    std::map<std::string, double, std::less<>> numbers;
    std::uint64_t seed = 0;
    bool is_hidden = false;
};

struct Budget {
    /// The name of a Count.
    std::string count;
    bool is_minimum = false;
    double full = 0;
    /// Earns half the marks.
    std::optional<double> part;
    /// The limits are multiples of the starter's count.
    bool is_ratio = false;
    /// With none, it is a condition: no other budget earns marks unless it is met.
    double marks = 0;
    std::string advice;
};

/// A plausible wrong answer, with what the rubric should make of it.
struct Mistake {
    std::filesystem::path file;
    double marks = 0;
    /// Words that its verdict must hold.
    std::string says;
};

struct Rubric {
    std::string title;
    std::string kernel;
    /// Of the languages that it takes.
    std::vector<std::string> extensions;
    std::string device;
    Acks acks = Acks::automatic;
    /// Names of opcodes.
    std::vector<std::string> forbidden;

    std::vector<std::string> global;
    std::vector<std::string> local;
    std::vector<BufferRule> buffers;
    /// The first is not hidden, and is the one that budgets measure.
    std::vector<Case> cases;

    double output_marks = 0;
    double no_error_marks = 0;
    double hidden_marks = 0;
    std::vector<Budget> budgets;
    std::vector<Mistake> mistakes;

    double most_marks() const;
};

/// Throws an Error with the file and line of whatever is wrong, an unknown key included.
Rubric read_rubric(const std::filesystem::path& path);

/// The text of the same rubric without its hidden cases, their marks, its mistakes and its comments.
std::string visible_rubric_text(const std::filesystem::path& path);

} // namespace stagesim::tools::course
