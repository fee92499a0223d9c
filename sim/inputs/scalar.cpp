#include "sim/inputs/scalar.hpp"

#include "isa/program/builder.hpp"
#include "isa/program/evaluate.hpp"
#include "sim/inputs/text.hpp"

#include <stagesim/arguments.hpp>
#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace stagesim::sim::inputs {
namespace {

static_assert(std::endian::native == std::endian::little, "buffers are laid out as on the simulated devices");

/// A number's text, split into the sign, the prefix and the digits that from_chars takes.
struct Literal {
    std::string_view whole;
    std::string_view digits;
    bool is_negative = false;
    bool is_hex = false;
};

Literal take_apart(std::string_view text) {
    Literal literal{.whole = text, .digits = text, .is_negative = text.starts_with('-')};
    if (literal.is_negative || text.starts_with('+')) {
        literal.digits.remove_prefix(1);
    }
    literal.is_hex = literal.digits.starts_with("0x") || literal.digits.starts_with("0X");
    if (literal.is_hex) {
        literal.digits.remove_prefix(2);
    }
    return literal;
}

[[noreturn]] void refuse_size(const Literal& literal, const isa::Field& field) {
    throw Error(fmt::format("{} does not fit the type {}", in_quotes(literal.whole), type_name(field)));
}

template <class Number, class Format>
Number read_magnitude(const Literal& literal, const isa::Field& field, Format format,
                      std::string_view suffixes) {
    Number magnitude{};
    const char* const begin = literal.digits.data();
    const char* const end = begin + literal.digits.size();
    const auto [stop, error] = std::from_chars(begin, end, magnitude, format);
    if (error == std::errc::result_out_of_range) {
        refuse_size(literal, field);
    }
    const bool has_rest = std::string_view(stop, end).find_first_not_of(suffixes) != std::string_view::npos;
    if (literal.whole.find("..") != std::string_view::npos) {
        throw Error(
            fmt::format("{} is a range, which only 'stagesim verify' takes", in_quotes(literal.whole)));
    }
    if (error != std::errc{} || has_rest || literal.digits.starts_with('-')) {
        throw Error(
            fmt::format("{} is not a number of the type {}", in_quotes(literal.whole), type_name(field)));
    }
    return magnitude;
}

std::uint64_t parse_float(const Literal& literal, const isa::Field& field) {
    const auto format = literal.is_hex ? std::chars_format::hex : std::chars_format::general;
    // Reading a float through a double would round twice.
    const double magnitude = field.type == isa::Type::f32
                                 ? read_magnitude<float>(literal, field, format, "fF")
                                 : read_magnitude<double>(literal, field, format, "fF");
    const std::uint64_t bits = isa::float_bits(field.type, literal.is_negative ? -magnitude : magnitude);
    if (std::isfinite(magnitude) && !std::isfinite(isa::float_value(field.type, bits))) {
        refuse_size(literal, field);
    }
    return bits;
}

std::uint64_t parse_integer(const Literal& literal, const isa::Field& field) {
    const auto magnitude = read_magnitude<std::uint64_t>(literal, field, literal.is_hex ? 16 : 10, "uUlL");
    const std::uint64_t mask = isa::value_mask(field.type);
    const std::uint64_t largest_signed = mask >> 1;
    // As in C, a hexadecimal number may set the sign bit, and -1 is all ones in an unsigned type.
    const bool may_use_sign_bit = field.is_unsigned || literal.is_hex || field.type == isa::Type::predicate;
    const std::uint64_t largest_positive = may_use_sign_bit ? mask : largest_signed;
    if (magnitude > (literal.is_negative ? largest_signed + 1 : largest_positive)) {
        refuse_size(literal, field);
    }
    return (literal.is_negative ? 0 - magnitude : magnitude) & mask;
}

} // namespace

std::string type_name(const isa::Field& field) {
    return isa::element_type(field.type, field.is_unsigned).name;
}

std::uint64_t parse_scalar(std::string_view text, const isa::Field& field, bool is_hex) {
    if (isa::is_float(field.type)) {
        return parse_float(take_apart(text), field);
    }
    if (text == "true" || text == "false") {
        return text == "true" ? 1 : 0;
    }
    Literal literal = take_apart(text);
    literal.is_hex |= is_hex;
    return parse_integer(literal, field);
}

std::string scalar_text(std::uint64_t bits, const isa::Field& field, bool is_hex) {
    if (isa::is_float(field.type)) {
        return fmt::format("{:g}", isa::float_value(field.type, bits));
    }
    if (is_hex) {
        return fmt::format("0x{:0{}x}", bits, 2 * isa::size_of(field.type));
    }
    return field.is_unsigned ? std::to_string(bits) : std::to_string(isa::sign_extend(bits, field.type));
}

std::uint64_t load_field(const std::byte* element, const isa::Field& field) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, element + field.offset, isa::size_of(field.type));
    return bits;
}

void store_field(std::byte* element, const isa::Field& field, std::uint64_t bits) {
    std::memcpy(element + field.offset, &bits, isa::size_of(field.type));
}

bool is_uniform(const isa::ElementType& element) {
    return std::ranges::all_of(element.fields,
                               [&](const isa::Field& field) { return field.type == element.fields[0].type; });
}

isa::ElementType packed(const isa::ElementType& element) {
    isa::ElementType result = element;
    result.bytes = 0;
    for (isa::Field& field : result.fields) {
        field.offset = result.bytes;
        result.bytes += isa::size_of(field.type);
    }
    return result;
}

} // namespace stagesim::sim::inputs

std::string stagesim::detail::exact_text(double number) {
    return fmt::format("{}", number);
}
