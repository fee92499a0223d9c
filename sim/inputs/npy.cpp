#include "sim/inputs/npy.hpp"

#include "sim/inputs/scalar.hpp"
#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace stagesim::sim::inputs {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::uint64_t largest_npy_header = 1 << 20;
constexpr std::uint64_t largest_npy_item = 1 << 20;

struct NpyHeader {
    /// One item of the array: a scalar, or a structured array's record.
    isa::ElementType item;
    bool is_structured = false;
    bool is_fortran_order = false;
    std::vector<std::uint64_t> shape;
};

[[noreturn]] void refuse_damaged() {
    throw Error("this is not a whole NumPy array file: write it with numpy.save");
}

std::uint64_t product(const std::vector<std::uint64_t>& shape, std::uint64_t total = 1) {
    for (const std::uint64_t extent : shape) {
        if (__builtin_mul_overflow(total, extent, &total)) {
            refuse_damaged();
        }
    }
    return total;
}

std::string numpy_name(const isa::Field& field) {
    const char* const integer = field.is_unsigned ? "uint" : "int";
    return fmt::format("{}{}", isa::is_float(field.type) ? "float" : integer, 8 * isa::size_of(field.type));
}

std::string type_code(const isa::Field& field) {
    const unsigned size = isa::size_of(field.type);
    const char integer = field.is_unsigned ? 'u' : 'i';
    return fmt::format("'{}{}{}'", size == 1 ? '|' : '<', isa::is_float(field.type) ? 'f' : integer, size);
}

/// Appends `count` scalars of a type such as "<f4", or that much padding for one such as "|V4".
void append_fields(isa::ElementType& item, std::string_view code, std::uint64_t count) {
    using isa::Type;
    constexpr std::array types{Type::i8, Type::i16, Type::i32, Type::i64, Type::f16, Type::f32, Type::f64};
    constexpr std::size_t size_position = 2;
    if (code.starts_with('>')) {
        throw Error("the array is big-endian: save array.astype(array.dtype.newbyteorder('<'))");
    }
    const char kind = code.size() > size_position ? code[1] : '?';
    if (std::string_view("iubfV").find(kind) == std::string_view::npos) {
        throw Error(fmt::format("the array's type is {}: save integers or floats", in_quotes(code)));
    }
    const std::uint64_t size = parse_count(code.substr(size_position));
    if (size == 0 || product({size, count}) > largest_npy_item - item.bytes) {
        refuse_damaged();
    }
    if (kind == 'V') {
        item.bytes += size * count;
        return;
    }
    const auto* const type = std::ranges::find_if(types, [&](Type candidate) {
        return isa::size_of(candidate) == size && isa::is_float(candidate) == (kind == 'f');
    });
    if (type == types.end()) {
        throw Error(fmt::format("no kernel type matches the array's type {}", in_quotes(code)));
    }
    for (; count > 0; --count, item.bytes += size) {
        item.fields.push_back({*type, kind != 'i', item.bytes});
    }
}

/// The header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
class NpyHeaderParser {
public:
    explicit NpyHeaderParser(std::string_view text) : rest_(text) {}

    NpyHeader parse() {
        NpyHeader header;
        bool has_shape = false;
        expect("{");
        while (!accept("}")) {
            const std::string_view key = string();
            expect(":");
            if (key == "descr") {
                description(header);
            } else if (key == "shape") {
                header.shape = tuple();
                has_shape = true;
            } else if (key == "fortran_order" && accept("True")) {
                header.is_fortran_order = true;
            } else {
                expect("False");
            }
            accept(",");
        }
        if (header.item.fields.empty() || !has_shape) {
            refuse_damaged();
        }
        return header;
    }

private:
    bool accept(std::string_view token) {
        rest_ = trim(rest_);
        const bool is_next = rest_.starts_with(token);
        rest_.remove_prefix(is_next ? token.size() : 0);
        return is_next;
    }

    void expect(std::string_view token) {
        if (!accept(token)) {
            refuse_damaged();
        }
    }

    std::string_view until(char closing) {
        const std::size_t end = rest_.find(closing);
        if (end == std::string_view::npos) {
            refuse_damaged();
        }
        const std::string_view inside = rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
        return inside;
    }

    std::string_view string() {
        if (accept("\"")) {
            return until('"');
        }
        expect("'");
        return until('\'');
    }

    std::vector<std::uint64_t> tuple() {
        expect("(");
        std::vector<std::uint64_t> numbers;
        for (const std::string_view number : split(until(')'), ',')) {
            if (!number.empty()) {
                numbers.push_back(parse_count(number));
            }
        }
        return numbers;
    }

    void description(NpyHeader& header) {
        header.item = {};
        header.is_structured = accept("[");
        if (!header.is_structured) {
            append_fields(header.item, string(), 1);
            return;
        }
        while (!accept("]")) {
            expect("(");
            string();
            expect(",");
            if (accept("[")) {
                throw Error("the array's records are nested: save them with all fields on one level");
            }
            const std::string_view code = string();
            append_fields(header.item, code, accept(",") ? product(tuple()) : 1);
            expect(")");
            accept(",");
        }
    }

    std::string_view rest_;
};

void read_exactly(std::istream& stream, std::span<std::byte> bytes) {
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
        refuse_damaged();
    }
}

NpyHeader read_header(std::istream& stream) {
    constexpr char newest_version = 3;
    std::string start(npy_magic.size() + 2, '\0');
    read_exactly(stream, std::as_writable_bytes(std::span(start)));
    const char version = start[npy_magic.size()];
    if (!start.starts_with(npy_magic) || version < 1 || version > newest_version) {
        refuse_damaged();
    }
    std::uint32_t length = 0;
    read_exactly(stream, std::as_writable_bytes(std::span(&length, 1)).first(version == 1 ? 2 : 4));
    if (length > largest_npy_header) {
        refuse_damaged();
    }
    std::string text(length, '\0');
    read_exactly(stream, std::as_writable_bytes(std::span(text)));
    return NpyHeaderParser(text).parse();
}

std::uint64_t bytes_left(std::istream& stream) {
    const std::streampos here = stream.tellg();
    const std::streampos end = stream.seekg(0, std::ios::end).tellg();
    stream.seekg(here);
    return end - here;
}

/// How one element of the kernel's type lies in the file.
isa::ElementType layout_in_file(const NpyHeader& header, const isa::ElementType& element) {
    const auto is_alike = [](const isa::Field& a, const isa::Field& b) {
        return isa::size_of(a.type) == isa::size_of(b.type) && isa::is_float(a.type) == isa::is_float(b.type);
    };
    if (header.is_structured || !is_uniform(element)) {
        if (!std::ranges::equal(header.item.fields, element.fields, is_alike)) {
            throw Error(fmt::format(
                "the array's records are not laid out like {}: a buffer that stagesim saves shows the layout",
                element.name));
        }
        return header.item;
    }
    if (!is_alike(header.item.fields[0], element.fields[0])) {
        throw Error(fmt::format("the array holds {} where the kernel takes {}: save array.astype('{}')",
                                numpy_name(header.item.fields[0]), element.name,
                                numpy_name(element.fields[0])));
    }
    isa::ElementType layout = packed(element);
    // A flat array is refused for float3, since it could be meant with or without the padding.
    const bool has_last_axis = !header.shape.empty() && header.shape.back() == element.fields.size();
    if (product(header.shape) % element.fields.size() != 0 ||
        (layout.bytes != element.bytes && !has_last_axis)) {
        throw Error(
            fmt::format("an array of {} needs the shape (N, {})", element.name, element.fields.size()));
    }
    return layout;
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

Recipe read_npy(const std::shared_ptr<std::istream>& stream, const isa::ElementType& element) {
    const NpyHeader header = read_header(*stream);
    const auto long_axes =
        std::ranges::count_if(header.shape, [](std::uint64_t extent) { return extent > 1; });
    if (header.is_fortran_order && long_axes > 1) {
        throw Error("the array is in Fortran order: save numpy.ascontiguousarray(array)");
    }
    const isa::ElementType layout = layout_in_file(header, element);
    const std::uint64_t file_bytes = product(header.shape, header.item.bytes);
    if (file_bytes != bytes_left(*stream)) {
        refuse_damaged();
    }
    return {.bytes = file_bytes / layout.bytes * element.bytes,
            .fill = [stream, layout, element](std::span<std::byte> memory) {
                if (is_same_layout(layout, element)) {
                    return read_exactly(*stream, memory);
                }
                std::vector<std::byte> item(layout.bytes);
                for (std::size_t at = 0; at < memory.size(); at += element.bytes) {
                    read_exactly(*stream, item);
                    copy_fields(item.data(), layout, &memory[at], element);
                }
            }};
}

Recipe read_npy(const std::filesystem::path& path, const isa::ElementType& element) {
    return read_npy(std::make_shared<std::ifstream>(open_file(path)), element);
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
