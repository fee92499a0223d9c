#include "sim/machine/matrices/numbers.hpp"

#include "isa/program/evaluate.hpp"
#include "isa/program/packed_semantics.hpp"

#include <cmath>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <vector>

namespace stagesim::sim::machine {
namespace {

/// The value of each pattern of this many bits.
template <class ValueOf>
std::vector<float> table_of(unsigned bits, ValueOf value_of) {
    std::vector<float> table(std::size_t{1} << bits);
    for (unsigned pattern = 0; pattern < table.size(); ++pattern) {
        table[pattern] = static_cast<float>(value_of(pattern));
    }
    return table;
}

double value_of_half(unsigned bits) {
    return isa::float_value(isa::Type::f16, bits);
}

/// It is the upper byte of a half.
double value_of_e5m2(unsigned bits) {
    return value_of_half(bits << 8U);
}

/// It has no infinity, and a NaN only where all bits below the sign are set.
double value_of_e4m3(unsigned bits) {
    constexpr unsigned sign = 0x80;
    constexpr unsigned magnitude = 0x7f;
    // As a half with the same exponent and fraction, it has a bias of 15 in place of 7.
    constexpr unsigned fraction_shift = 7;
    constexpr int bias_difference = 8;
    if ((bits & magnitude) == magnitude) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const double value = std::ldexp(value_of_half((bits & magnitude) << fraction_shift), bias_difference);
    return (bits & sign) != 0 ? -value : value;
}

template <class Bits, class ValueOf>
void decode_each(const std::byte* bytes, std::span<float> values, ValueOf value_of) {
    for (float& value : values) {
        Bits bits;
        std::memcpy(&bits, bytes, sizeof bits);
        bytes += sizeof bits;
        value = static_cast<float>(value_of(bits));
    }
}

template <class Bits, double (*value_of)(unsigned)>
void decode_by_table(const std::byte* bytes, std::span<float> values) {
    static const std::vector<float> table = table_of(std::numeric_limits<Bits>::digits, value_of);
    decode_each<Bits>(bytes, values, [entries = table.data()](Bits bits) { return entries[bits]; });
}

void decode_nibbles(const std::byte* bytes, std::span<float> values, bool is_signed) {
    constexpr int patterns = 16;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const int byte = std::to_integer<int>(bytes[index / 2]);
        const int nibble = index % 2 == 0 ? byte % patterns : byte / patterns;
        values[index] = static_cast<float>(is_signed && nibble >= patterns / 2 ? nibble - patterns : nibble);
    }
}

} // namespace

void decode_numbers(isa::NumberFormat format, const std::byte* bytes, std::span<float> values) {
    // A tensor core ignores the lowest 13 bits of a float.
    constexpr std::uint32_t bits_of_tf32 = 0xffffe000;
    switch (format) {
    case isa::NumberFormat::s4:
    case isa::NumberFormat::u4:
        return decode_nibbles(bytes, values, format == isa::NumberFormat::s4);
    case isa::NumberFormat::s8:
        return decode_each<std::int8_t>(bytes, values, std::identity{});
    case isa::NumberFormat::u8:
        return decode_each<std::uint8_t>(bytes, values, std::identity{});
    case isa::NumberFormat::e4m3:
        return decode_by_table<std::uint8_t, value_of_e4m3>(bytes, values);
    case isa::NumberFormat::e5m2:
        return decode_by_table<std::uint8_t, value_of_e5m2>(bytes, values);
    case isa::NumberFormat::f16:
        return decode_by_table<std::uint16_t, value_of_half>(bytes, values);
    case isa::NumberFormat::bf16:
        return decode_each<std::uint16_t>(bytes, values, isa::semantics::bfloat_value);
    case isa::NumberFormat::tf32:
        return decode_each<std::uint32_t>(
            bytes, values, [](std::uint32_t bits) { return std::bit_cast<float>(bits & bits_of_tf32); });
    default:
        throw std::logic_error("no tensor core multiplies numbers of this format as floats");
    }
}

} // namespace stagesim::sim::machine
