#include "sim/inputs/left_out.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/inputs/patterns.hpp"
#include "sim/inputs/scalar.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace stagesim::sim::inputs {
namespace {

/// Random contents repeat after this many elements. It is prime, so that no stride meets the same value
/// again.
constexpr std::uint64_t random_period = 65'521;

std::uint64_t bits_of_number(const isa::Field& field, double number) {
    if (field.type == isa::Type::pointer) {
        return 0;
    }
    if (isa::is_float(field.type)) {
        return isa::float_bits(field.type, number);
    }
    // A float that a kernel tests for may fit no integer.
    constexpr double largest = 0x1p62;
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::clamp(number, -largest, largest)));
}

/// One in four is zero. Indices and counts are small, so that they meet, and loops stay short. Other values
/// have either sign and many magnitudes, so that some lie on each side of whatever they are compared with.
double random_number(std::mt19937_64& engine, const isa::Field& field, Role role) {
    constexpr double most_indices = 256;
    constexpr double most_passes = 16;
    constexpr int most_half_exponent = 14;
    constexpr int most_exponent = 30;
    // The standard fixes the engine's output, but not that of its distributions.
    constexpr int fraction_bits = 10;
    const double fraction = std::ldexp(static_cast<double>(engine() % (1U << fraction_bits)), -fraction_bits);
    if (engine() % 4 == 0) {
        return 0;
    }
    const bool is_float = isa::is_float(field.type);
    if (role != Role::any) {
        return is_float ? fraction : fraction * (role == Role::index ? most_indices : most_passes);
    }
    const int largest = field.type == isa::Type::f16 ? most_half_exponent : most_exponent;
    const int exponent = is_float && engine() % 2 == 0 ? 0 : static_cast<int>(engine() % (largest + 1));
    const double sign = !field.is_unsigned && engine() % 2 == 0 ? -1 : 1;
    return sign * std::ldexp(fraction, exponent);
}

template <class Number>
void fill_repeating(std::span<std::byte> memory, const isa::ElementType& element, std::uint64_t period,
                    Number number) {
    const std::uint64_t bytes = std::min<std::uint64_t>(period * element.bytes, memory.size());
    for (std::uint64_t at = 0; at + element.bytes <= bytes; at += element.bytes) {
        for (const isa::Field& field : element.fields) {
            store_field(&memory[at], field, bits_of_number(field, number(field)));
        }
    }
    repeat_first(memory, bytes);
}

} // namespace

void make_up(memory::DeviceMemory& memory, const LeftOut& buffer, std::uint64_t bytes, Contents contents,
             Role role, std::span<const double> tested_values) {
    const std::span<std::byte> fresh = memory.renew(buffer.address, bytes);
    switch (contents) {
    case Contents::counting:
        // No buffer starts at zero, to avoid dividing by it.
        return fill_counting(fresh, buffer.element, buffer.slot + 1);
    case Contents::zeros:
        return;
    case Contents::ones:
        return fill_repeating(fresh, buffer.element, 1, [](const isa::Field& /*field*/) { return 1.0; });
    case Contents::end_marks:
        return fill_repeating(fresh, buffer.element, 1, [&](const isa::Field& /*field*/) {
            return tested_values.empty() ? 0 : tested_values.front();
        });
    case Contents::random:
    case Contents::tested:
        break;
    }
    std::vector<double> choices{0, 1};
    choices.insert(choices.end(), tested_values.begin(), tested_values.end());
    std::mt19937_64 engine(buffer.slot);
    fill_repeating(fresh, buffer.element, random_period, [&](const isa::Field& field) {
        return contents == Contents::random ? random_number(engine, field, role)
                                            : choices[engine() % choices.size()];
    });
}

} // namespace stagesim::sim::inputs
