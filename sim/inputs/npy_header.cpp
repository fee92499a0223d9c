#include "sim/inputs/npy_header.hpp"

#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::inputs {
namespace {

constexpr std::uint64_t largest_npy_header = 1 << 20;
constexpr std::uint64_t largest_npy_item = 1 << 20;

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

/// Appends `count` scalars of a type such as "<f4", or that much padding for one such as "|V4".
void append_fields(NpyHeader& header, std::string_view code, std::uint64_t count) {
    using isa::Type;
    isa::ElementType& item = header.item;
    constexpr std::array types{Type::i8, Type::i16, Type::i32, Type::i64, Type::f16, Type::f32, Type::f64};
    constexpr std::size_t size_position = 2;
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
        header.is_big_endian.push_back(code.starts_with('>'));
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
        header.is_big_endian.clear();
        header.is_structured = accept("[");
        if (!header.is_structured) {
            append_fields(header, string(), 1);
            return;
        }
        while (!accept("]")) {
            expect("(");
            header.item.member_names.push_back({std::string(string()), header.item.bytes});
            expect(",");
            if (accept("[")) {
                throw Error("the array's records are nested: save them with all fields on one level");
            }
            const std::string_view code = string();
            append_fields(header, code, accept(",") ? product(tuple()) : 1);
            expect(")");
            accept(",");
        }
    }

    std::string_view rest_;
};

std::uint64_t bytes_left(std::istream& stream) {
    const std::streampos here = stream.tellg();
    const std::streampos end = stream.seekg(0, std::ios::end).tellg();
    stream.seekg(here);
    return end - here;
}

} // namespace

void read_exactly(std::istream& stream, std::span<std::byte> bytes) {
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
        refuse_damaged();
    }
}

NpyHeader read_npy_header(std::istream& stream) {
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
    NpyHeader header = NpyHeaderParser(text).parse();
    header.items = product(header.shape);
    if (product(header.shape, header.item.bytes) != bytes_left(stream)) {
        refuse_damaged();
    }
    return header;
}

std::string numpy_name(const isa::Field& field) {
    const char* const integer = field.is_unsigned ? "uint" : "int";
    return fmt::format("{}{}", isa::is_float(field.type) ? "float" : integer, 8 * isa::size_of(field.type));
}

} // namespace stagesim::sim::inputs
