#include "sim/verification/reference.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/findings/kind.hpp"
#include "sim/inputs/scalar.hpp"

#include <fmt/format.h>

#include <cmath>

namespace stagesim::sim::verification {
namespace {

/// A sum that cancels is only as exact as its terms are large, so the buffer's usual size counts too.
double usual_magnitude(std::span<const std::byte> memory, const isa::ElementType& element) {
    double sum = 0;
    double count = 0;
    for (std::size_t offset = 0; offset + element.bytes <= memory.size(); offset += element.bytes) {
        for (const isa::Field& field : element.fields) {
            const double number =
                isa::is_float(field.type)
                    ? isa::float_value(field.type, inputs::load_field(&memory[offset], field))
                    : 0;
            if (std::isfinite(number) && number != 0) {
                sum += std::abs(number);
                ++count;
            }
        }
    }
    return sum / std::max(count, 1.0);
}

bool agree(const isa::Field& field, std::uint64_t got, std::uint64_t expected, double usual,
           double tolerance) {
    // The two kernels have their buffers at addresses of their own.
    if (got == expected || field.type == isa::Type::pointer) {
        return true;
    }
    if (!isa::is_float(field.type)) {
        return false;
    }
    const double one = isa::float_value(field.type, got);
    const double other = isa::float_value(field.type, expected);
    return (std::isnan(one) && std::isnan(other)) ||
           (std::isfinite(other) && std::abs(one - other) <= tolerance * std::max(std::abs(other), usual));
}

} // namespace

std::map<std::string, std::string> match_arguments(const isa::Program& kernel, const isa::Program& reference,
                                                   const Arguments& arguments) {
    const bool has_other_names =
        std::ranges::any_of(reference.parameters, [&](const isa::Parameter& parameter) {
            return !inputs::takes_argument(kernel, parameter.name);
        });
    const bool is_by_position = has_other_names && kernel.parameters.size() == reference.parameters.size();
    std::map<std::string, std::string> names;
    for (const auto& [given, argument] : arguments) {
        const std::string name = inputs::slot_spelling(kernel, given);
        const auto parameter = std::ranges::find(kernel.parameters, name, &isa::Parameter::name);
        if (is_by_position && parameter != kernel.parameters.end()) {
            names[reference.parameters[parameter - kernel.parameters.begin()].name] = given;
        } else if (inputs::takes_argument(reference, name)) {
            names[name] = given;
        }
    }
    return names;
}

std::optional<Finding> compare_outputs(const SharedBuffer& buffer, const isa::Program& reference,
                                       double tolerance) {
    if (std::ranges::equal(buffer.of_kernel, buffer.of_reference)) {
        return std::nullopt;
    }
    const isa::ElementType element = inputs::element_of(buffer.slot);
    const double usual = usual_magnitude(buffer.of_reference, element);
    Finding finding = findings::finding_of(findings::Kind::wrong_output);
    finding.count = 0;
    for (std::size_t offset = 0; offset + element.bytes <= buffer.of_kernel.size(); offset += element.bytes) {
        for (const isa::Field& field : element.fields) {
            const std::uint64_t got = inputs::load_field(&buffer.of_kernel[offset], field);
            const std::uint64_t expected = inputs::load_field(&buffer.of_reference[offset], field);
            if (agree(field, got, expected, usual, tolerance) || ++finding.count > 1) {
                continue;
            }
            const auto index = static_cast<std::int64_t>(offset / element.bytes);
            finding.message = fmt::format("{}[{}] is {}, and {} gives {}", buffer.slot.name, index,
                                          inputs::scalar_text(got, field), reference.name,
                                          inputs::scalar_text(expected, field));
            finding.witness.element = {
                buffer.slot.name, "global", {index}, static_cast<std::int64_t>(offset + field.offset)};
        }
    }
    finding.explanation =
        "The kernel breaks no rule, but computes something else than the reference does. A last "
        "tile or pass that is not full is the usual cause.";
    return finding.count == 0 ? std::nullopt : std::optional(std::move(finding));
}

} // namespace stagesim::sim::verification
