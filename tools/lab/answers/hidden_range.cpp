#include "tools/lab/answers/hidden_range.hpp"

#include "tools/lab/answers/launches.hpp"

#include <stagesim/error.hpp>
#include <stagesim/verify.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

namespace stagesim::tools::answers {
namespace {

/// Well under a second.
constexpr std::uint64_t most_work = 50'000'000;

bool is_plain_number(const std::string& formula) {
    return formula.find_first_not_of("-.0123456789") == std::string::npos;
}

/// `verify` knows only those numbers that the kernel takes, so the others are written out.
std::string with_values(std::string formula, const course::Numbers& numbers) {
    for (const auto& [name, value] : numbers) {
        formula = std::regex_replace(formula, std::regex(fmt::format(R"(\b{}\b)", name)),
                                     fmt::format("({})", value));
    }
    return formula;
}

std::string recipe_for(const course::BufferRule& rule, const course::Numbers& numbers) {
    const std::string size = with_values(rule.size, numbers);
    if (!rule.fill.empty()) {
        return fmt::format("fill:{}:{}", size, rule.fill);
    }
    return rule.random.empty() ? "any:" + size
                               : fmt::format("any:{}:{}..{}", size, with_values(rule.random[0], numbers),
                                             with_values(rule.random[1], numbers));
}

} // namespace

void require_verifiable(const course::Rubric& rubric, const course::Case& range) {
    if (rubric.launches.size() != 1) {
        throw Error("a range needs a lab of one launch: give the hidden case plain numbers");
    }
    for (const course::BufferRule& rule : rubric.buffers) {
        if (!rule.file.empty() || range.files.contains(rule.name) || !is_plain_number(rule.fill)) {
            throw Error(fmt::format("with a range, the buffer {} must have distinct or random values, or be "
                                    "filled with one number",
                                    rule.name));
        }
    }
}

Report verify_hidden_range(const course::Rubric& rubric, const Kernel& kernel, const Trial& sample,
                           course::Numbers numbers) {
    const course::LaunchRule& rule = rubric.launches.front();
    const auto& ranges = sample.origin.ranges;
    std::erase_if(numbers, [&](const auto& entry) { return ranges.contains(entry.first); });
    Arguments arguments;
    for (const std::string& name : argument_names(rule, kernel.program(), sample)) {
        const std::string& source = source_of(rule, name);
        const auto buffer = std::ranges::find(rubric.buffers, source, &course::BufferRule::name);
        const auto parameter = std::ranges::find(kernel.program().parameters, name, &isa::Parameter::name);
        if (buffer != rubric.buffers.end()) {
            arguments.emplace(name, recipe_for(*buffer, numbers));
        } else if (parameter->kind == isa::Parameter::Kind::local_buffer) {
            arguments.emplace(name, fmt::format("local:({})/{}", with_values(rule.shared, numbers),
                                                parameter->element.bytes));
        } else if (const auto range = ranges.find(source); range != ranges.end()) {
            arguments.emplace(name, fmt::format("{}..{}", range->second.first, range->second.second));
        } else {
            arguments.emplace(name, with_values(source, numbers));
        }
    }
    const auto sizes = [&](const std::vector<std::string>& formulas) {
        return with_values(fmt::format("{}", fmt::join(formulas, ",")), numbers);
    };
    const LaunchSizes launch{.global = sizes(rule.global),
                             .local = sizes(rule.local),
                             .shared = with_values(rule.shared, numbers)};
    return verify(kernel, arguments, {.sizes = launch, .work_limit = most_work}, lab_options(rubric));
}

} // namespace stagesim::tools::answers
