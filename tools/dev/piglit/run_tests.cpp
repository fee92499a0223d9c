#include "tools/dev/piglit/run_tests.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/launch/context.hpp"
#include "sim/trials/check.hpp"

#include <stagesim/error.hpp>

#include <cmath>
#include <fmt/format.h>

namespace stagesim::tools::piglit {
namespace {

using Bytes = std::vector<std::byte>;

/// What a buffer holds where a test gives no values, so that an output that was never written fails.
constexpr std::byte filler{0xCD};

/// A scalar of an argument, with its offset counted from the argument's start.
isa::Field field_at(const TestArgument& argument, std::size_t index) {
    const std::vector<isa::Field>& fields = argument.element.fields;
    isa::Field field = fields[index % fields.size()];
    field.offset += index / fields.size() * argument.element.bytes;
    return field;
}

Bytes initial_bytes(const Test& test, std::size_t position) {
    const auto input = test.inputs.find(position);
    const auto output = test.outputs.find(position);
    Bytes bytes(output == test.outputs.end() ? 0 : output->second.length * output->second.element.bytes,
                filler);
    if (input != test.inputs.end()) {
        const TestArgument& argument = input->second;
        bytes.resize(std::max(bytes.size(), argument.length * argument.element.bytes), filler);
        for (std::size_t index = 0; index < argument.values.size(); ++index) {
            sim::inputs::store_field(bytes.data(), field_at(argument, index), argument.values[index]);
        }
    }
    if (bytes.empty()) {
        throw Error(fmt::format("argument {} is missing", position));
    }
    return bytes;
}

sim::launch::Binding bind(const isa::Parameter& parameter, Bytes& bytes, sim::memory::DeviceMemory& device) {
    if (parameter.kind == isa::Parameter::Kind::local_buffer) {
        return {.local_bytes = bytes.size()};
    }
    if (parameter.kind != isa::Parameter::Kind::scalar) {
        return {.address = device.borrow(bytes, {.name = parameter.name})};
    }
    bytes.resize(parameter.element.bytes);
    return {.bits = sim::inputs::load_field(bytes.data(), parameter.element.fields.front())};
}

/// The value's rank among those of its type. Neighbouring floats are one apart.
long double rank_of(std::uint64_t bits, const isa::Field& field) {
    const std::int64_t with_sign = isa::sign_extend(bits, field.type);
    if (!isa::is_float(field.type)) {
        return field.is_unsigned ? static_cast<long double>(bits) : with_sign;
    }
    const auto magnitude = static_cast<long double>(bits & isa::value_mask(field.type) >> 1);
    return with_sign < 0 ? -magnitude : magnitude;
}

bool is_close(std::uint64_t found, std::uint64_t expected, const TestArgument& argument) {
    const isa::Field& field = argument.element.fields.front();
    if (isa::is_float(field.type)) {
        const double found_number = isa::float_value(field.type, found);
        const double expected_number = isa::float_value(field.type, expected);
        if (std::isnan(found_number) || std::isnan(expected_number)) {
            return std::isnan(found_number) && std::isnan(expected_number);
        }
        if (!argument.tolerance_is_in_ulps) {
            return found == expected || std::fabs(found_number - expected_number) <= argument.tolerance;
        }
    }
    return std::fabs(rank_of(found, field) - rank_of(expected, field)) <= argument.tolerance;
}

std::string text_of(std::uint64_t bits, const isa::Field& field) {
    return isa::is_float(field.type) ? fmt::format("{:.9g}", isa::float_value(field.type, bits))
                                     : sim::inputs::scalar_text(bits, field);
}

void compare_output(std::size_t position, const TestArgument& expected, const Bytes& bytes) {
    for (std::size_t index = 0; index < expected.values.size(); ++index) {
        const isa::Field field = field_at(expected, index);
        const std::uint64_t found = sim::inputs::load_field(bytes.data(), field);
        if (!is_close(found, expected.values[index], expected)) {
            throw Error(fmt::format("value {} of argument {} is {}, not {}", index, position,
                                    text_of(found, field), text_of(expected.values[index], field)));
        }
    }
}

void run_test(const Test& test, const isa::Program& program, Verdict& verdict) {
    std::vector<Bytes> memory(program.parameters.size());
    sim::launch::Context context;
    sim::launch::Invocation invocation{test.launch, &context.memory, {}, context.bind_variables(program, {})};
    for (std::size_t position = 0; position < memory.size(); ++position) {
        memory[position] = initial_bytes(test, position);
        invocation.arguments.push_back(bind(program.parameters[position], memory[position], context.memory));
    }
    const sim::checks::Outcome outcome =
        sim::trials::check_launch(program, invocation, {.execution = {.threads = 1}, .advises = false});
    for (const Finding& finding : outcome.findings) {
        if (finding.severity == Severity::error) {
            verdict.findings.insert(
                fmt::format("{} at line {}", finding.kind,
                            finding.locations.empty() ? 0 : finding.locations.front().line));
        }
    }
    for (const auto& [position, expected] : test.outputs) {
        compare_output(position, expected, memory.at(position));
    }
}

} // namespace

Verdict run_tests(const TestFile& file) {
    const Module compiled = import_module(file.source, file.options);
    Verdict verdict;
    for (const Test& test : file.tests) {
        try {
            run_test(test, compiled.kernel(test.kernel).program(), verdict);
        } catch (const Error& problem) {
            verdict.failures.push_back(fmt::format("{}: {}", test.name, problem.what()));
        }
    }
    return verdict;
}

} // namespace stagesim::tools::piglit
