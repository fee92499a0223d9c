#include "sim/inputs/patterns.hpp"

#include "isa/program/evaluate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

namespace stagesim::sim::inputs {
namespace {

/// A half's bits, with the conversions that the loops below use on the other types.
struct HalfBits {
    std::uint16_t bits = 0;

    HalfBits() = default;
    explicit HalfBits(long double value) : bits(isa::float_bits(isa::Type::f16, value)) {}
    friend double operator+(HalfBits a, HalfBits b) {
        return isa::float_value(isa::Type::f16, a.bits) + isa::float_value(isa::Type::f16, b.bits);
    }
};

/// Calls `action` with a zero of the host type that stands for `type`, so that its loop is compiled for each.
template <class Action>
void with_host_type(isa::Type type, Action action) {
    switch (type) {
    case isa::Type::predicate:
    case isa::Type::i8:
        return action(std::uint8_t{});
    case isa::Type::i16:
        return action(std::uint16_t{});
    case isa::Type::i32:
        return action(std::uint32_t{});
    case isa::Type::i64:
        return action(std::uint64_t{});
    case isa::Type::f16:
        return action(HalfBits{});
    case isa::Type::f32:
        return action(float{});
    case isa::Type::f64:
        return action(double{});
    case isa::Type::pointer:
        return;
    }
}

/// Stores one `next()` after another in the same field of each element.
template <class Next>
void fill_field(std::span<std::byte> memory, std::size_t offset, std::size_t stride, const isa::Type type,
                Next next) {
    with_host_type(type, [&]<class Scalar>(Scalar) {
        Next local_next = next; // Copied, since stores through bytes could alias a captured `next`.
        for (std::size_t at = offset, size = memory.size(); at < size; at += stride) {
            const auto value = static_cast<Scalar>(local_next());
            std::memcpy(memory.data() + at, &value, sizeof value);
        }
    });
}

template <class Scalar>
Scalar from_bits(std::uint64_t bits) {
    std::array<std::byte, sizeof(Scalar)> low_bytes{};
    std::memcpy(low_bytes.data(), &bits, low_bytes.size());
    return std::bit_cast<Scalar>(low_bytes);
}

int significand_bits(isa::Type type) {
    constexpr int half_digits = 11;
    if (type == isa::Type::f16) {
        return half_digits;
    }
    return type == isa::Type::f32 ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits;
}

} // namespace

void repeat_first(std::span<std::byte> memory, std::size_t element_bytes) {
    for (std::size_t done = element_bytes; done < memory.size(); done *= 2) {
        std::memcpy(memory.data() + done, memory.data(), std::min(done, memory.size() - done));
    }
}

void fill_counting(std::span<std::byte> memory, const isa::ElementType& element, std::uint64_t first) {
    const auto step = static_cast<std::int64_t>(element.fields.size());
    auto start = static_cast<std::int64_t>(first);
    for (const isa::Field& field : element.fields) {
        fill_field(memory, field.offset, element.bytes, field.type,
                   [count = start++ - step, step]() mutable { return count += step; });
    }
}

void fill_random(std::span<std::byte> memory, const isa::ElementType& element, std::string_view seed) {
    const std::vector<unsigned char> seed_bytes(seed.begin(), seed.end());
    std::seed_seq sequence(seed_bytes.begin(), seed_bytes.end());
    // The standard fixes this engine's output, but not that of its distributions.
    std::mt19937_64 engine(sequence);
    const std::uint64_t count = memory.size() / element.bytes;
    for (const isa::Field& field : element.fields) {
        if (isa::is_float(field.type)) {
            const int digits = significand_bits(field.type);
            const double unit = std::ldexp(1.0, -digits);
            fill_field(memory, field.offset, element.bytes, field.type,
                       [&] { return static_cast<double>(engine() >> (64 - digits)) * unit; });
        } else {
            const std::uint64_t largest = isa::value_mask(field.type) >> (field.is_unsigned ? 0 : 1);
            const std::uint64_t bound = std::min(count - 1, largest) + 1;
            fill_field(memory, field.offset, element.bytes, field.type, [&] { return engine() % bound; });
        }
    }
}

void fill_steps(std::span<std::byte> memory, isa::Type type, std::uint64_t first, std::uint64_t step) {
    with_host_type(type, [=]<class Scalar>(Scalar) {
        const auto increment = from_bits<Scalar>(step);
        auto value = from_bits<Scalar>(first);
        for (std::size_t at = 0; at < memory.size(); at += sizeof value) {
            std::memcpy(memory.data() + at, &value, sizeof value);
            value = static_cast<Scalar>(value + increment);
        }
    });
}

} // namespace stagesim::sim::inputs
