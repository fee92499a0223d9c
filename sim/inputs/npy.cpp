#include "sim/inputs/npy.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/inputs/npy_match.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace stagesim::sim::inputs {
namespace {

std::string type_code(const isa::Field& field) {
    const unsigned size = isa::size_of(field.type);
    const char integer = field.is_unsigned ? 'u' : 'i';
    return fmt::format("'{}{}{}'", size == 1 ? '|' : '<', isa::is_float(field.type) ? 'f' : integer, size);
}

bool is_same_layout(const isa::ElementType& a, const isa::ElementType& b) {
    return a.bytes == b.bytes &&
           std::ranges::equal(a.fields, b.fields, {}, &isa::Field::offset, &isa::Field::offset);
}

void copy_fields(const std::byte* from, const isa::ElementType& from_layout, std::byte* to,
                 const isa::ElementType& to_layout) {
    for (std::size_t index = 0; index < from_layout.fields.size(); ++index) {
        store_field(to, to_layout.fields[index], load_field(from, from_layout.fields[index]));
    }
}

/// Whether the file's data are already the buffer's bytes.
bool needs_no_conversion(const NpyHeader& header, const isa::ElementType& element) {
    const isa::Field& given = header.item.fields[0];
    const auto has_given_type = [&](const isa::Field& field) {
        return field.type == given.type &&
               (isa::is_float(given.type) || field.is_unsigned == given.is_unsigned);
    };
    return !header.is_structured && !header.is_fortran_order && !header.is_big_endian[0] &&
           packed(element).bytes == element.bytes && std::ranges::all_of(element.fields, has_given_type);
}

/// Where in the file the item lies that C order counts as this one.
std::uint64_t place_in_file(const NpyHeader& header, std::uint64_t item) {
    if (!header.is_fortran_order) {
        return item;
    }
    std::uint64_t place = 0;
    for (auto extent = header.shape.rbegin(); extent != header.shape.rend(); ++extent) {
        place = place * *extent + item % *extent;
        item /= *extent;
    }
    return place;
}

void read_converted(std::istream& stream, const NpyHeader& header, const isa::ElementType& element,
                    std::span<std::byte> memory, std::string_view array_name) {
    std::vector<std::byte> data(header.items * header.item.bytes);
    read_exactly(stream, data);
    const std::size_t per_item = header.item.fields.size();
    const std::size_t per_element = element.fields.size();
    for (std::uint64_t scalar = 0; scalar < header.items * per_item; ++scalar) {
        const isa::Field& from = header.item.fields[scalar % per_item];
        const isa::Field& to = element.fields[scalar % per_element];
        std::byte* const item = &data[place_in_file(header, scalar / per_item) * header.item.bytes];
        if (header.is_big_endian[scalar % per_item]) {
            std::reverse(item + from.offset, item + from.offset + isa::size_of(from.type));
        }
        const std::uint64_t given = load_field(item, from);
        const std::optional<std::uint64_t> bits = element.is_opaque ? given : same_number(given, from, to);
        if (!bits) {
            const std::string number = isa::is_float(from.type)
                                           ? fmt::format("{}", isa::float_value(from.type, given))
                                           : scalar_text(given, from);
            throw Error(fmt::format(
                "{} holds {}, and its number {} at index {} would change as {}: if that is "
                "meant, save it with astype('{}')",
                array_name, numpy_name(from), number, scalar / per_item, type_name(to), numpy_name(to)));
        }
        store_field(&memory[scalar / per_element * element.bytes], to, *bits);
    }
}

void write_header(std::ostream& stream, const isa::ElementType& element, std::uint64_t count) {
    constexpr std::size_t alignment = 64;
    std::string description = type_code(element.fields[0]);
    std::string shape = fmt::format("({},)", count);
    if (!is_uniform(element)) {
        std::vector<std::string> members;
        members.reserve(element.fields.size());
        for (const isa::Field& field : element.fields) {
            members.push_back(fmt::format("('f{}', {})", members.size(), type_code(field)));
        }
        description = fmt::format("[{}]", fmt::join(members, ", "));
    } else if (element.fields.size() > 1) {
        shape = fmt::format("({}, {})", count, element.fields.size());
    }
    std::string text =
        fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", description, shape);

    const bool is_long = text.size() + alignment > std::numeric_limits<std::uint16_t>::max();
    const std::string start = std::string(npy_magic) + (is_long ? '\2' : '\1') + '\0';
    const std::size_t length_bytes = is_long ? 4 : 2;
    text.append(alignment - 1 - (start.size() + length_bytes + text.size()) % alignment, ' ').append("\n");
    const std::uint32_t length = text.size();
    stream << start << std::string_view(reinterpret_cast<const char*>(&length), length_bytes) << text;
}

} // namespace

Recipe read_npy(const std::shared_ptr<std::istream>& stream, const isa::ElementType& element,
                const std::string& array_name) {
    const NpyHeader header = read_npy_header(*stream);
    require_matching_layout(header, element);
    return {.bytes = header.items * header.item.fields.size() / element.fields.size() * element.bytes,
            .fill = [stream, header, element, array_name](std::span<std::byte> memory) {
                if (needs_no_conversion(header, element)) {
                    read_exactly(*stream, memory);
                } else {
                    read_converted(*stream, header, element, memory, array_name);
                }
            }};
}

isa::ElementType element_of_npy(const std::filesystem::path& path) {
    std::ifstream stream = open_file(path);
    return read_npy_header(stream).item;
}

Recipe read_npy(const std::filesystem::path& path, const isa::ElementType& element) {
    return read_npy(std::make_shared<std::ifstream>(open_file(path)), element, path.string());
}

void write_npy(std::ostream& stream, std::span<const std::byte> memory, const isa::ElementType& element) {
    const auto write = [&](std::span<const std::byte> bytes) {
        stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    };
    const std::uint64_t count = memory.size() / element.bytes;
    const isa::ElementType layout = packed(element);
    write_header(stream, element, count);
    if (is_same_layout(layout, element)) {
        return write(memory.first(count * element.bytes));
    }
    std::vector<std::byte> item(layout.bytes);
    for (std::uint64_t index = 0; index < count; ++index) {
        copy_fields(&memory[index * element.bytes], element, item.data(), layout);
        write(item);
    }
}

} // namespace stagesim::sim::inputs
