#include "isa/frontends/clang/opencl/geometry.hpp"

#include <cmath>

namespace stagesim::isa::opencl {
namespace {

using Vector = std::vector<language::Term>;

language::Term dot_product(const Vector& a, const Vector& b) {
    language::Term sum = a[0] * b[0];
    for (std::size_t index = 1; index < a.size(); ++index) {
        sum = a[index].fma(b[index], sum);
    }
    return sum;
}

Vector cross_product(const Vector& a, const Vector& b) {
    Vector product(a.size(), a[0].constant(0));
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t next = (axis + 1) % 3;
        const std::size_t last = (axis + 2) % 3;
        product[axis] = a[next].fma(b[last], -(a[last] * b[next]));
    }
    return product;
}

Vector times(Vector vector, const language::Term& factor) {
    for (language::Term& component : vector) {
        component = component * factor;
    }
    return vector;
}

Vector converted(Vector vector, Type type) {
    for (language::Term& component : vector) {
        component = component.convert(type);
    }
    return vector;
}

language::Term largest_magnitude(const Vector& vector) {
    language::Term largest = vector.front().abs();
    for (const language::Term& component : std::span(vector).subspan(1)) {
        largest = largest.max(component.abs());
    }
    return largest;
}

/// Powers of two, which change no digit: one that brings a vector to where the sum of its squares neither
/// overflows nor underflows, and its inverse. Both are 1 if the vector is there already.
struct Scaling {
    language::Term factor;
    language::Term inverse;
};

Scaling scaling_for(const language::Term& largest) {
    // Each exponent leaves the squares well inside the type's range, from its smallest number to its largest.
    const bool is_double = largest.type() == Type::f64;
    const double bound = std::ldexp(1, is_double ? 450 : 50);
    const double step = std::ldexp(1, is_double ? 600 : 100);
    const language::Term is_large = largest > bound;
    const language::Term is_small = largest < 1 / bound;
    const auto choose = [&](double if_large, double if_small) {
        return is_large.choose(largest.constant(if_large), is_small.choose(largest.constant(if_small), 1));
    };
    return {choose(1 / step, step), choose(step, 1 / step)};
}

language::Term plain_length(const Vector& vector, const Attributes& precision) {
    return dot_product(vector, vector).apply(Opcode::sqrt, {}, precision);
}

Vector plain_direction(const Vector& vector, const Attributes& precision) {
    const language::Term square = dot_product(vector, vector);
    const language::Term factor = square.apply(Opcode::rsqrt, {}, precision);
    return times(vector, square.equals(0).choose(square.constant(1), factor));
}

language::Term length_of(const Vector& vector) {
    const Scaling scaling = scaling_for(largest_magnitude(vector));
    return plain_length(times(vector, scaling.factor), {}) * scaling.inverse;
}

Vector direction_of(Vector vector) {
    // If any component is infinite, OpenCL takes those as 1 and the finite ones as 0.
    const language::Term largest = largest_magnitude(vector);
    const language::Term is_infinite = largest.is_infinite();
    const language::Term factor = is_infinite.choose(largest.constant(0), scaling_for(largest).factor);
    for (language::Term& component : vector) {
        component =
            component.is_infinite().choose(component.constant(1).with_sign_of(component), component * factor);
    }
    return plain_direction(vector, {});
}

} // namespace

std::optional<language::Components> geometric_function(const BuiltinCall& call) {
    std::string_view name = call.name;
    // The fast forms are defined by their plain formulas, and may overflow.
    const Attributes precision{.is_approximate = consume(name, "fast_")};
    if (name == "dot" && is_float(call.result_type())) {
        return values_of({dot_product(call.terms(0), call.terms(1))});
    }
    if (name == "cross") {
        return values_of(cross_product(call.terms(0), call.terms(1)));
    }
    if (name != "length" && name != "distance" && name != "normalize") {
        return std::nullopt;
    }
    const Type type = call.result_type();
    const Type working_type = type == Type::f16 ? Type::f32 : type;
    Vector vector = converted(call.terms(0), working_type);
    if (name == "normalize") {
        return values_of(converted(
            precision.is_approximate ? plain_direction(vector, precision) : direction_of(vector), type));
    }
    for (std::size_t index = 0; name == "distance" && index < vector.size(); ++index) {
        vector[index] = vector[index] - call.term(call.components(1).at(index)).convert(working_type);
    }
    if (vector.size() == 1) {
        return values_of({vector[0].abs().convert(type)});
    }
    return values_of(
        {(precision.is_approximate ? plain_length(vector, precision) : length_of(vector)).convert(type)});
}

} // namespace stagesim::isa::opencl
