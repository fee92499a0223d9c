#include "isa/program/evaluate.hpp"
#include "sim/machine/instructions/instructions.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/printf.h>

namespace stagesim::sim::machine {
namespace {

/// Bounds a field's width and precision, which would otherwise let one call ask for gigabytes.
constexpr std::size_t longest_field_format = 9;
constexpr std::size_t most_digits = 4;
constexpr int widest_field = 9999;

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

/// `take_number` gives the next argument, for a `*`.
template <class NumberSource>
Conversion take_conversion(std::string_view& format, NumberSource take_number) {
    constexpr std::string_view digits = "0123456789";
    Conversion conversion{"%"};
    conversion.field += take_while(format, "-+ #0", longest_field_format);
    const auto take_count = [&] {
        return take_while(format, "*", 1).empty()
                   ? std::string(take_while(format, digits, most_digits))
                   : std::to_string(std::clamp(take_number(), -widest_field, widest_field));
    };
    // A negative width aligns to the left, as its sign does in a format. A negative precision is none.
    conversion.field += take_count();
    if (!take_while(format, ".", 1).empty()) {
        const std::string precision = take_count();
        conversion.field += precision.starts_with('-') ? "" : "." + precision;
    }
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

/// The characters up to a zero, or up to the end of their array.
std::string_view string_at(WorkGroup& group, const Wavefront& wavefront, unsigned lane,
                           std::uint64_t address) {
    const Region* const region = group.memory.find(address, 1);
    if (region == nullptr) {
        return "(null)";
    }
    const std::uint64_t offset = isa::offset_of(address);
    std::uint64_t position = offset + (wavefront.first_item + lane) * region->item_stride;
    if (region->member_stride != 0) {
        position += wavefront.members[lane] * region->member_stride;
    }
    const std::string_view rest(reinterpret_cast<const char*>(region->data + position),
                                region->bytes - offset);
    return rest.substr(0, rest.find('\0'));
}

} // namespace

std::string printed_text(WorkGroup& group, const Wavefront& wavefront, const Decoded& print, unsigned lane) {
    std::string text;
    std::string_view format = print.instruction->attributes.text;
    std::size_t next = 0;
    const auto take_bits = [&] {
        return next < print.operands.size() ? wavefront.registers.get(print.operands[next++], lane) : 0;
    };
    for (std::size_t percent = format.find('%'); percent != std::string_view::npos;
         percent = format.find('%')) {
        text += format.substr(0, percent);
        format.remove_prefix(percent + 1);
        const Conversion conversion = take_conversion(format, [&] { return static_cast<int>(take_bits()); });
        if (conversion.letter == '%') {
            text += '%';
            continue;
        }
        for (unsigned component = 0; component < conversion.components && next < print.operands.size();
             ++component) {
            const isa::Type type = print.instruction->operands[next].type;
            text += component == 0 ? "" : ",";
            text += conversion.letter == 's'
                        ? fmt::sprintf(conversion.field + 's', string_at(group, wavefront, lane, take_bits()))
                        : converted_text(conversion, type, take_bits());
        }
    }
    return text.append(format);
}

} // namespace stagesim::sim::machine
