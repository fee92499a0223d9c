#include "tools/lab/answers/trial.hpp"

#include "isa/program/builder.hpp"
#include "isa/program/evaluate.hpp"
#include "sim/inputs/formula.hpp"
#include "sim/inputs/npy.hpp"
#include "sim/inputs/scalar.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>
#include <random>

namespace stagesim::tools::answers {
namespace {

using sim::inputs::FormulaScope;

isa::ElementType element_named(const course::BufferRule& rule) {
    using enum isa::Type;
    for (const isa::Type type : {i8, i16, i32, i64, f16, f32, f64}) {
        for (const unsigned components : {1, 2, 3, 4, 8, 16}) {
            for (const bool is_unsigned : {false, isa::is_integer(type)}) {
                if (isa::ElementType element = isa::element_type(type, is_unsigned, components);
                    element.name == rule.type) {
                    return element;
                }
            }
        }
    }
    throw Error(fmt::format(
        "the buffer {} has no type '{}': name one as OpenCL C does, such as uchar, half or float4", rule.name,
        rule.type));
}

/// A run of small whole numbers in random order, so that sums of them are exact. The standard library's
/// shuffle differs between its makers, and this must not.
std::vector<double> distinct_values(std::size_t count, std::mt19937_64& generator) {
    constexpr unsigned largest_first = 100;
    std::vector<double> values(count);
    std::iota(values.begin(), values.end(), static_cast<double>(1 + generator() % largest_first));
    for (std::size_t left = count; left > 1; --left) {
        std::swap(values[left - 1], values[generator() % left]);
    }
    return values;
}

std::vector<double> random_values(const TrialBuffer& buffer, const FormulaScope& scope,
                                  std::mt19937_64& generator) {
    const double least = sim::inputs::evaluate_each(buffer.rule.random[0], scope, 1).front();
    const double greatest = sim::inputs::evaluate_each(buffer.rule.random[1], scope, 1).front();
    if (least > greatest) {
        throw Error(fmt::format("the random values of {} need their least first", buffer.rule.name));
    }
    constexpr int digits = std::numeric_limits<double>::digits;
    std::vector<double> values(buffer.size());
    for (std::size_t scalar = 0; scalar < values.size(); ++scalar) {
        const double share =
            std::ldexp(static_cast<double>(generator() >> (std::mt19937_64::word_size - digits)), -digits);
        values[scalar] = isa::is_float(buffer.field(scalar).type)
                             ? least + share * (greatest - least)
                             : least + std::floor(share * (greatest - least + 1));
    }
    return values;
}

std::optional<std::uint64_t> bits_of(double value, const isa::Field& field) {
    if (isa::is_float(field.type)) {
        const std::uint64_t bits = isa::float_bits(field.type, value);
        return std::isfinite(isa::float_value(field.type, bits)) ? std::optional(bits) : std::nullopt;
    }
    const long double largest = isa::value_mask(field.type) >> (field.is_unsigned ? 0 : 1);
    if (value != std::floor(value) || value > largest || value < (field.is_unsigned ? 0 : -largest - 1)) {
        return std::nullopt;
    }
    return value < 0 ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
}

/// As the buffer's type holds them.
Bytes stored(const TrialBuffer& buffer, const std::vector<double>& values) {
    Bytes bytes(buffer.initial.size());
    for (std::size_t scalar = 0; scalar < values.size(); ++scalar) {
        const std::optional<std::uint64_t> bits = bits_of(values[scalar], buffer.field(scalar));
        if (!bits) {
            throw Error(fmt::format("the type of the buffer {} cannot hold {}: choose a wider one, or bound "
                                    "its values with `random`",
                                    buffer.rule.name, values[scalar]));
        }
        sim::inputs::store_field(&bytes[scalar / buffer.element.fields.size() * buffer.element.bytes],
                                 buffer.field(scalar), *bits);
    }
    return bytes;
}

TrialBuffer buffer_from_file(const course::BufferRule& rule, const std::filesystem::path& file,
                             const FormulaScope& scope) {
    TrialBuffer buffer{rule, rule.type.empty() ? sim::inputs::element_of_npy(file) : element_named(rule)};
    const sim::inputs::Recipe recipe = sim::inputs::read_npy(file, buffer.element);
    const std::size_t count = recipe.bytes / buffer.element.bytes;
    const std::size_t wanted = rule.size.empty()
                                   ? std::clamp<std::size_t>(count, 1, most_elements)
                                   : sim::inputs::evaluate_size(rule.size, scope, most_elements);
    if (count != wanted) {
        throw Error(fmt::format("{} has {} elements, and the buffer {} takes {}", file.string(), count,
                                rule.name, wanted));
    }
    buffer.initial.resize(recipe.bytes);
    recipe.fill(buffer.initial);
    return buffer;
}

TrialBuffer made_buffer(const course::BufferRule& rule, const FormulaScope& scope,
                        std::mt19937_64& generator) {
    TrialBuffer buffer{rule, element_named(rule)};
    buffer.initial.resize(sim::inputs::evaluate_size(rule.size, scope, most_elements) * buffer.element.bytes);
    if (!rule.fill.empty()) {
        buffer.initial = stored(buffer, sim::inputs::evaluate_each(rule.fill, scope, buffer.size()));
    } else {
        buffer.initial = stored(buffer, rule.random.empty() ? distinct_values(buffer.size(), generator)
                                                            : random_values(buffer, scope, generator));
    }
    return buffer;
}

Trial make_trial(const course::Lab& lab, const course::Case& origin) {
    FormulaScope scope{.numbers = origin.numbers};
    Trial trial{.origin = origin};
    std::mt19937_64 generator(origin.seed);
    for (const course::BufferRule& rule : lab.rubric.buffers) {
        const std::string& file = origin.files.contains(rule.name) ? origin.files.at(rule.name) : rule.file;
        trial.buffers.push_back(file.empty() ? made_buffer(rule, scope, generator)
                                             : buffer_from_file(rule, lab.folder / file, scope));
    }
    for (const TrialBuffer& buffer : trial.buffers) {
        std::vector<double>& numbers = scope.buffers[buffer.rule.name];
        for (std::size_t scalar = 0; scalar < buffer.size(); ++scalar) {
            numbers.push_back(buffer.number(buffer.initial, scalar));
        }
    }
    for (TrialBuffer& buffer : trial.buffers) {
        if (buffer.rule.is_input()) {
            buffer.expected = buffer.initial;
        } else if (!buffer.rule.is_scratch && buffer.rule.expected != course::as_solution) {
            buffer.expected =
                stored(buffer, sim::inputs::evaluate_each(buffer.rule.expected, scope, buffer.size()));
        }
    }
    return trial;
}

/// The launches of a range whose outputs are compared: its two ends, and some between.
std::vector<course::Case> points_of(const course::Case& range) {
    constexpr std::size_t points = 5;
    std::mt19937_64 generator(range.seed);
    std::vector<course::Case> cases(range.ranges.empty() ? 1 : points, range);
    for (const auto& [name, ends] : range.ranges) {
        const auto [low, high] = ends;
        for (course::Case& each : cases) {
            each.numbers[name] =
                static_cast<double>(low + static_cast<std::int64_t>(generator() % (high - low + 1)));
        }
        cases.front().numbers[name] = static_cast<double>(low);
        cases.back().numbers[name] = static_cast<double>(high);
    }
    return cases;
}

/// It follows from the hidden cases, so that it is as secret as they are.
std::uint64_t seed_of_twin(std::span<const Trial> hidden) {
    constexpr std::uint32_t large_prime = 1'000'003;
    std::uint32_t seed = 1;
    for (const Trial& trial : hidden) {
        seed = seed * large_prime + trial.origin.seed;
        for (const auto& [name, number] : trial.origin.numbers) {
            seed = seed * large_prime + std::llround(number);
        }
    }
    return seed >> 1U;
}

} // namespace

std::uint64_t TrialBuffer::bits(const Bytes& contents, std::size_t scalar) const {
    return sim::inputs::load_field(&contents[scalar / element.fields.size() * element.bytes], field(scalar));
}

double TrialBuffer::number(const Bytes& contents, std::size_t scalar) const {
    const auto [type, is_unsigned, offset] = field(scalar);
    const std::uint64_t own = bits(contents, scalar);
    if (isa::is_float(type)) {
        return isa::float_value(type, own);
    }
    return is_unsigned ? static_cast<double>(own) : static_cast<double>(isa::sign_extend(own, type));
}

std::string Trial::name() const {
    std::vector<std::string> numbers;
    numbers.reserve(origin.numbers.size());
    for (const auto& [name, value] : origin.numbers) {
        numbers.push_back(fmt::format("{} = {}", name, value));
    }
    if (origin.is_hidden || numbers.empty()) {
        return origin.is_hidden ? "a hidden input" : "the lab's input";
    }
    return fmt::format("{}", fmt::join(numbers, ", "));
}

std::vector<Trial> make_trials(const course::Lab& lab) {
    std::vector<Trial> trials;
    for (const course::Case& origin : lab.rubric.cases) {
        for (const course::Case& point : points_of(origin)) {
            trials.push_back(make_trial(lab, point));
        }
    }
    const auto hidden =
        std::ranges::stable_partition(trials, [](const Trial& trial) { return !trial.origin.is_hidden; });
    if (!hidden.empty()) {
        course::Case twin = trials.front().origin;
        twin.seed = seed_of_twin(hidden);
        twin.is_hidden = true;
        trials.push_back(make_trial(lab, twin));
        trials.back().is_twin = true;
    }
    return trials;
}

} // namespace stagesim::tools::answers
