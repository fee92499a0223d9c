#include "isa/frontends/clang/opencl/builtin.hpp"
#include "isa/frontends/clang/opencl/geometry.hpp"

namespace stagesim::isa::opencl {
namespace {

using Vector = std::vector<language::Term>;

/// Clamps an integer to the range of the target's type.
language::Term clamp_to_range(language::Term value, const language::Term& target) {
    if (value.is_signed() && !target.is_signed()) {
        value = value.max(0);
    } else if (value.is_signed() && target.width() < value.width()) {
        value = value.max(target.lowest_integer().convert(value.type()));
    }
    const std::uint64_t highest = target.highest_integer().value().bits;
    return highest < value.highest_integer().value().bits ? value.min(value.with_bits(highest)) : value;
}

Vector shuffled(const BuiltinCall& call) {
    Vector sources = call.terms(0);
    if (call.name == "shuffle2") {
        const Vector second = call.terms(1);
        sources.insert(sources.end(), second.begin(), second.end());
    }
    Vector results;
    for (const language::Term& mask : call.terms(call.argument_count() - 1)) {
        const language::Term index = mask & static_cast<double>(sources.size() - 1);
        language::Term chosen = sources.front();
        for (unsigned source = 1; source < sources.size(); ++source) {
            chosen = index.equals(source).choose(sources[source], chosen);
        }
        results.push_back(chosen);
    }
    return results;
}

/// OpenCL's `select`. A scalar condition is true if it is not zero, and a vector's component if its top bit
/// is set.
Vector selected(const BuiltinCall& call) {
    const std::size_t components = call.components(0).size();
    Vector results;
    for (std::size_t index = 0; index < components; ++index) {
        const Vector x = component_terms(call.builder, call.call, index, true);
        results.push_back((components == 1 ? x[2].differs_from(0) : x[2].sign_bit()).choose(x[1], x[0]));
    }
    return results;
}

language::Term any_or_all(const BuiltinCall& call) {
    const Vector vector = call.terms(0);
    language::Term combined = vector.front();
    for (const language::Term& component : std::span(vector).subspan(1)) {
        combined = call.name == "any" ? combined | component : combined & component;
    }
    return combined.sign_bit().convert(call.result_type());
}

} // namespace

std::optional<language::Components> conversion_function(const BuiltinCall& call) {
    std::string_view name = call.name;
    if (!consume(name, "convert_")) {
        return std::nullopt;
    }
    const language::Term target(call.builder, Value::immediate(call.result_type(), 0),
                                !name.starts_with('u'));
    // A conversion from a float saturates in any case.
    const bool clamps = name.find("_sat") != std::string_view::npos && is_integer(call.value(0).type);
    Vector results;
    for (const language::Term& component : call.terms(0)) {
        const language::Term in_range = clamps ? clamp_to_range(component, target) : component;
        results.push_back(in_range.convert(target.type(), target.is_signed(), rounding_of(name)));
    }
    return values_of(results);
}

std::optional<language::Components> vector_function(const BuiltinCall& call) {
    if (call.name == "shuffle" || call.name == "shuffle2") {
        return values_of(shuffled(call));
    }
    if (call.name == "select") {
        return values_of(selected(call));
    }
    if (call.name == "any" || call.name == "all") {
        return values_of({any_or_all(call)});
    }
    return geometric_function(call);
}

} // namespace stagesim::isa::opencl
