#include "tools/lab/answers/wrong_output.hpp"

#include "sim/findings/kind.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/inputs/text.hpp"
#include "sim/report/terminal.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace stagesim::tools::answers {
namespace {

constexpr std::size_t table_rows = 6;
constexpr std::size_t most_input_columns = 3;
constexpr std::size_t column_width = 12;

bool is_right(const TrialBuffer& buffer, const Bytes& contents, std::size_t scalar) {
    if (buffer.bits(contents, scalar) == buffer.bits(buffer.expected, scalar)) {
        return true;
    }
    const double got = buffer.number(contents, scalar);
    const double expected = buffer.number(buffer.expected, scalar);
    // A double cannot tell large integers apart.
    const bool may_be_near = isa::is_float(buffer.field(scalar).type) || buffer.rule.tolerance > 0;
    return (std::isnan(got) && std::isnan(expected)) ||
           (may_be_near &&
            std::abs(got - expected) <= buffer.rule.tolerance * std::max(std::abs(expected), 1.0));
}

std::string text_of(const TrialBuffer& buffer, const Bytes& contents, std::size_t scalar) {
    const isa::Field& field = buffer.field(scalar);
    return isa::is_float(field.type) ? fmt::format("{:.8g}", buffer.number(contents, scalar))
                                     : sim::inputs::scalar_text(buffer.bits(contents, scalar), field);
}

/// "out[3]", "points[3].y"
std::string scalar_name(const TrialBuffer& buffer, std::size_t scalar) {
    const std::size_t parts = buffer.element.fields.size();
    return fmt::format("{}[{}]{}", buffer.rule.name, scalar / parts,
                       parts == 1 ? "" : isa::component_paths(parts)[scalar % parts]);
}

std::string first_values(const TrialBuffer& input) {
    std::vector<std::string> values;
    for (std::size_t scalar = 0; scalar < std::min(input.size(), table_rows); ++scalar) {
        values.push_back(text_of(input, input.initial, scalar));
    }
    return passage(fmt::format("{} has {}: {}{}", input.rule.name,
                               sim::report::counted(input.size(), "value"), fmt::join(values, ", "),
                               input.size() > table_rows ? ", ..." : ""));
}

/// Inputs as long as the output get a column, and each of the others a line.
std::string table_around(const Trial& trial, const Bytes& contents, const WrongScalar& wrong) {
    const TrialBuffer& output = trial.buffers[wrong.buffer];
    std::vector<const TrialBuffer*> columns;
    std::string others;
    for (const TrialBuffer& input : trial.buffers) {
        if (input.rule.is_input() && input.size() == output.size() && columns.size() < most_input_columns) {
            columns.push_back(&input);
        } else if (input.rule.is_input()) {
            others += first_values(input);
        }
    }
    std::string table;
    const auto add = [&](std::string_view cell) {
        table += fmt::format("{:>{}}", fmt::format(" {}", cell), column_width);
    };
    add("index");
    for (const TrialBuffer* input : columns) {
        add(input->rule.name);
    }
    add("got");
    add("expected");
    const std::size_t first = wrong.scalar - std::min<std::size_t>(wrong.scalar, 2);
    for (std::size_t scalar = first; scalar < std::min(first + table_rows, output.size()); ++scalar) {
        table += '\n';
        add(std::to_string(scalar));
        for (const TrialBuffer* input : columns) {
            add(text_of(*input, input->initial, scalar));
        }
        add(text_of(output, contents, scalar));
        add(text_of(output, output.expected, scalar));
        table += is_right(output, contents, scalar) ? "" : "  wrong";
    }
    return sim::report::printable(table) + "\n" + others;
}

std::vector<std::string_view> lines_that_count(std::string_view text) {
    std::vector<std::string_view> lines = sim::inputs::split(text, '\n');
    while (!lines.empty() && lines.back().empty()) {
        lines.pop_back();
    }
    return lines;
}

} // namespace

std::optional<WrongScalar> find_wrong_scalar(const Trial& trial, const Memory& memory) {
    for (std::size_t position = 0; position < memory.size(); ++position) {
        const TrialBuffer& buffer = trial.buffers[position];
        WrongScalar wrong{position};
        for (std::size_t scalar = 0; !buffer.expected.empty() && scalar < buffer.size(); ++scalar) {
            if (!is_right(buffer, memory[position], scalar) && wrong.count++ == 0) {
                wrong.scalar = scalar;
            }
        }
        if (wrong.count != 0) {
            return wrong;
        }
    }
    return std::nullopt;
}

Finding finding_for(const Trial& trial, const Memory& memory, const WrongScalar& wrong,
                    const std::string& array) {
    const TrialBuffer& buffer = trial.buffers[wrong.buffer];
    const auto index = static_cast<std::int64_t>(wrong.scalar / buffer.element.fields.size());
    Finding finding = sim::findings::finding_of(sim::findings::Kind::wrong_output);
    finding.count = wrong.count;
    finding.message = fmt::format("{} is {}, and should be {}", scalar_name(buffer, wrong.scalar),
                                  text_of(buffer, memory[wrong.buffer], wrong.scalar),
                                  text_of(buffer, buffer.expected, wrong.scalar));
    finding.witness.element = {
        array, "global", {index}, index * buffer.element.bytes + buffer.field(wrong.scalar).offset};
    return finding;
}

Fault describe_wrong_scalar(const Trial& trial, const Memory& memory, const WrongScalar& wrong,
                            const Finding& finding) {
    const std::optional<FindingLocation> place =
        finding.locations.empty() ? std::nullopt : std::optional(finding.locations.front());
    const std::string story =
        fmt::format("{} is the first of {}. {}", scalar_name(trial.buffers[wrong.buffer], wrong.scalar),
                    sim::report::counted(wrong.count, "wrong element"),
                    place ? sim::inputs::trim(finding.explanation) : "Nothing wrote it.");
    return {finding.message,
            place ? fmt::format("a wrong value from line {}", place->line) : "an element that nothing wrote",
            passage(story, place) + "\n" + table_around(trial, memory[wrong.buffer], wrong)};
}

std::optional<Fault> compare_printed(std::string_view printed, std::string_view expected) {
    const std::vector<std::string_view> own = lines_that_count(printed);
    const std::vector<std::string_view> wanted = lines_that_count(expected);
    const auto [got, missed] = std::ranges::mismatch(own, wanted);
    if (got == own.end() && missed == wanted.end()) {
        return std::nullopt;
    }
    return Fault{fmt::format("line {} of the output is {}, and should be {}", got - own.begin() + 1,
                             got == own.end() ? "missing" : sim::inputs::in_quotes(*got),
                             missed == wanted.end() ? "missing" : sim::inputs::in_quotes(*missed)),
                 "the program prints something else"};
}

} // namespace stagesim::tools::answers
