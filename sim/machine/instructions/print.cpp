#include "isa/program/evaluate.hpp"
#include "sim/machine/instructions/instructions.hpp"

#include <charconv>
#include <fmt/printf.h>

namespace stagesim::sim::machine {
namespace {

/// Bounds a field's width and precision, which would otherwise let one call ask for gigabytes.
constexpr std::size_t longest_field_format = 9;
constexpr std::size_t most_digits = 4;

/// One `%...` of a format: OpenCL C adds a vector size, as in `%.2v4hlf`.
struct Conversion {
    std::string field;
    unsigned components = 1;
    std::string_view length;
    char letter = '%';
};

std::string_view take_while(std::string_view& text, std::string_view allowed, std::size_t most) {
    const std::string_view taken = text.substr(0, std::min(text.find_first_not_of(allowed), most));
    text.remove_prefix(taken.size());
    return taken;
}

Conversion take_conversion(std::string_view& format) {
    constexpr std::string_view digits = "0123456789";
    Conversion conversion{"%"};
    conversion.field += take_while(format, "-+ #0", longest_field_format);
    conversion.field += take_while(format, digits, most_digits);
    conversion.field += take_while(format, ".", 1);
    conversion.field += take_while(format, digits, conversion.field.ends_with('.') ? most_digits : 0);
    if (!take_while(format, "v", 1).empty()) {
        const std::string_view size = take_while(format, digits, 2);
        std::from_chars(size.data(), size.data() + size.size(), conversion.components);
    }
    conversion.length = take_while(format, "hljztL", 2);
    if (!format.empty()) {
        conversion.letter = format.front();
        format.remove_prefix(1);
    }
    return conversion;
}

std::string converted_text(const Conversion& conversion, isa::Type type, std::uint64_t bits) {
    const auto is_among = [&](std::string_view letters) {
        return letters.find(conversion.letter) != std::string_view::npos;
    };
    const std::string format = conversion.field + conversion.letter;
    if (is_among("aAeEfFgG")) {
        return fmt::sprintf(format,
                            isa::is_float(type) ? isa::float_value(type, bits) : std::bit_cast<double>(bits));
    }
    if (conversion.length == "h" || conversion.length == "hh") {
        type = conversion.length == "h" ? isa::Type::i16 : isa::Type::i8;
    }
    if (is_among("di")) {
        return fmt::sprintf(format, isa::sign_extend(bits, type));
    }
    if (is_among("ouxX")) {
        return fmt::sprintf(format, bits & isa::value_mask(type));
    }
    return conversion.letter == 'c' ? std::string(1, static_cast<char>(bits)) : fmt::format("{:#x}", bits);
}

} // namespace

std::string printed_text(const isa::Instruction& print, std::span<const std::uint64_t> arguments) {
    std::string text;
    std::string_view format = print.attributes.text;
    std::size_t next = 0;
    for (std::size_t percent = format.find('%'); percent != std::string_view::npos;
         percent = format.find('%')) {
        text += format.substr(0, percent);
        format.remove_prefix(percent + 1);
        const Conversion conversion = take_conversion(format);
        if (conversion.letter == '%') {
            text += '%';
            continue;
        }
        for (unsigned component = 0; component < conversion.components && next < arguments.size();
             ++component, ++next) {
            text += component == 0 ? "" : ",";
            text += converted_text(conversion, print.operands[next].type, arguments[next]);
        }
    }
    return text.append(format);
}

} // namespace stagesim::sim::machine
