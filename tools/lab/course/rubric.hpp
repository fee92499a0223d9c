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

using Numbers = std::map<std::string, double, std::less<>>;

/// The word by which a rubric asks for what the lab's solution gives.
inline constexpr std::string_view as_solution = "solution";

/// Sizes, contents and expected contents are formulas.
struct BufferRule {
    std::string name;
    /// As OpenCL C spells it: "uchar", "float4". Empty for the type of the file.
    std::string type;
    /// Empty for the size of the file.
    std::string size;
    /// With none of these three, an input holds distinct values.
    std::string fill;
    /// The least and the greatest value.
    std::vector<std::string> random;
    std::string file;
    /// Empty for an input, which must stay as it is, and for scratch space, which may hold anything.
    std::string expected;
    bool is_scratch = false;
    /// Relative to the expected value, or to 1 if that is smaller.
    double tolerance = 0;

    bool is_input() const { return expected.empty() && !is_scratch; }
};

/// Its sizes are formulas.
struct LaunchRule {
    std::string kernel;
    std::vector<std::string> global;
    std::vector<std::string> local;
    /// The bytes of dynamic local memory; empty for none.
    std::string shared;
    /// By parameter: the name of a buffer, or a formula. Other parameters take what has their name.
    std::map<std::string, std::string> arguments;
};

/// A number for the launch, which the answer defines as a constant.
struct Choice {
    std::string name;
    std::vector<double> allowed;
};

struct Case {
    Numbers numbers;
    /// The numbers that take every value from the first of a pair to the second.
    std::map<std::string, std::pair<std::int64_t, std::int64_t>> ranges;
    /// By buffer, the files that stand in for its own.
    std::map<std::string, std::string> files;
    std::uint64_t seed = 0;
    bool is_hidden = false;
};

struct Budget {
    /// The name of a Count.
    std::string count;
    bool is_minimum = false;
    /// The limits are formulas. The second earns half the marks, and may be empty.
    std::string full;
    std::string part;
    /// Otherwise they hold only for the first case's numbers.
    bool holds_for_every_case = false;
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
    /// The answer to the handout's "Predict".
    std::string prediction;
    /// Of the languages that it takes.
    std::vector<std::string> extensions;
    std::string device;
    Acks acks = Acks::automatic;
    /// Names of opcodes.
    std::vector<std::string> forbidden;

    /// The lab's own headers, and the other sources of a whole program.
    std::vector<std::string> files;

    /// Set if the answer is a whole program: its arguments, in which "{n}" stands for a number. It then has
    /// no launches and no buffers here.
    std::optional<std::vector<std::string>> program_arguments;
    std::vector<LaunchRule> launches;
    std::vector<Choice> choices;
    std::vector<BufferRule> buffers;
    /// The first is not hidden.
    std::vector<Case> cases;

    double output_marks = 0;
    double no_error_marks = 0;
    double hidden_marks = 0;
    std::vector<Budget> budgets;
    std::vector<Mistake> mistakes;

    double most_marks() const;
    /// Each once, in the order of their first launches.
    std::vector<std::string> kernels() const;
    bool expects_as_solution() const;
};

/// Throws an Error with the file and line of whatever is wrong, an unknown key included.
Rubric read_rubric(const std::filesystem::path& path);

/// The text of the same rubric without its hidden cases, their marks, its mistakes and its comments.
std::string visible_rubric_text(const std::filesystem::path& path);

} // namespace stagesim::tools::course
