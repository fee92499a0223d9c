#include "isa/serialization/serialization.hpp"

#include "isa/program/verifier.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <tuple>

// The format is the heading, then every field in the order of `fields_of`. A number is 7 bits a byte, lowest
// first; a list is its length and its items.
namespace stagesim::isa::serialization {
namespace {

constexpr unsigned format_version = 4;
constexpr unsigned digit_bits = 7;
constexpr unsigned more_digits = 1U << digit_bits;

/// Opcodes are stored by number, so their count is part of the version.
std::string heading() {
    return fmt::format("stagesim programs {}.{}\n", format_version, opcode_table.size());
}

template <class T, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

// Structured bindings stop compiling when a struct gains a field, so none can be forgotten here.
#define FIELDS(Struct, ...)                                                                                  \
    auto fields_of(Is<Struct> auto& object) {                                                                \
        auto& [__VA_ARGS__] = object;                                                                        \
        return std::tie(__VA_ARGS__);                                                                        \
    }
FIELDS(Extent, x, y, z)
FIELDS(Launch, global, local, dynamic_local_bytes, dimensions, offset, cluster)
FIELDS(Value, kind, type, bits)
FIELDS(MatrixProduct, m, n, k, a, b, sum, saturates, negates, transposes_a, transposes_b)
FIELDS(Attributes, space, alignment, offset, element_bytes, dimension, operation, order, scope, rounding,
       is_volatile, bypasses_l1, is_approximate, is_paired, is_read_only, is_aggregated, fails_relaxed,
       is_aligned, has_undefined_edge, must_not_complete, is_collective, is_texel, stays_in_group,
       matrix_lanes, is_transposed, reduces, number, product, marker, text)
FIELDS(Bound, kind, start, bytes, element_bytes, alignment, operand)
FIELDS(Instruction, opcode, results, operands, attributes, location, guard, bounds, lexical_scope)
FIELDS(SourceFile, path, text, line_starts)
FIELDS(Location, file, line, column, caller, kernel_line, is_in_texture_unit)
FIELDS(Field, type, is_unsigned, offset)
FIELDS(MemberName, name, offset)
FIELDS(ElementType, name, bytes, fields, member_names, is_opaque)
FIELDS(Array, name, space, storage, element, shape, bytes, alignment, is_read_only, is_restrict, initial,
       relocations, symbol, location, is_packed, skew, lexical_scope, as_parameter, is_set_by_host,
       is_read_as_global, local_offset)
FIELDS(ImageType, shape, access, color)
FIELDS(Parameter, name, kind, element, array, default_argument, members, offset, field_paths, image,
       is_sampler)
FIELDS(Register, type, name, is_unsigned)
FIELDS(Block, instructions, successors, unroll)
FIELDS(Requirement, name, compute_capability, location)
FIELDS(Program, name, rules, parameters, arrays, registers, blocks, files, locations, enclosing_scopes, build,
       compute_capability, requirements, required_group_size, required_wavefront_width, default_launch,
       default_device, group_size_limit, resident_groups_wanted, register_limit, files_read,
       allows_uneven_groups, needs_cooperative_launch, unexpanded_blocks, required_cluster_size, is_compiled,
       registers_are_variables)
#undef FIELDS

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept Optional = requires(T optional) { optional.has_value(); };

template <class T>
concept List = requires(T list) { list.size(); };

template <class T>
void write(std::string& bytes, const T& value) {
    if constexpr (Number<T>) {
        auto rest = static_cast<std::uint64_t>(value);
        for (; rest >= more_digits; rest >>= digit_bits) {
            bytes.push_back(static_cast<char>(rest | more_digits));
        }
        bytes.push_back(static_cast<char>(rest));
    } else if constexpr (std::is_same_v<T, std::string>) {
        write(bytes, value.size());
        bytes += value;
    } else if constexpr (Optional<T>) {
        write(bytes, value.has_value());
        if (value) {
            write(bytes, *value);
        }
    } else if constexpr (List<T>) {
        write(bytes, value.size());
        for (const auto& item : value) {
            write(bytes, item);
        }
    } else {
        std::apply([&](const auto&... field) { (write(bytes, field), ...); }, fields_of(value));
    }
}

void expect_sound(bool holds) {
    if (!holds) {
        throw Error("the recorded programs are damaged or cut short");
    }
}

std::uint64_t read_number(std::string_view& bytes) {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += digit_bits) {
        expect_sound(!bytes.empty() && shift < 64);
        const auto digit = static_cast<unsigned char>(bytes.front());
        bytes.remove_prefix(1);
        number |= std::uint64_t{digit % more_digits} << shift;
        if (digit < more_digits) {
            return number;
        }
    }
}

template <class T>
void read(std::string_view& bytes, T& value) {
    if constexpr (Number<T>) {
        const std::uint64_t number = read_number(bytes);
        value = static_cast<T>(number);
        expect_sound(static_cast<std::uint64_t>(value) == number);
    } else if constexpr (std::is_same_v<T, std::string>) {
        const std::uint64_t length = read_number(bytes);
        expect_sound(length <= bytes.size());
        value = bytes.substr(0, length);
        bytes.remove_prefix(length);
    } else if constexpr (Optional<T>) {
        if (read_number(bytes) != 0) {
            read(bytes, value.emplace());
        }
    } else if constexpr (List<T>) {
        value.clear();
        // Read item by item, so that a corrupt length cannot allocate more memory than the input could fill.
        for (std::uint64_t left = read_number(bytes); left > 0; --left) {
            read(bytes, value.emplace_back());
        }
    } else {
        std::apply([&](auto&... field) { (read(bytes, field), ...); }, fields_of(value));
    }
}

} // namespace

std::string serialize(std::span<const Program> programs) {
    std::string bytes = heading();
    write(bytes, programs);
    return bytes;
}

std::vector<Program> deserialize(std::string_view bytes) {
    if (!bytes.starts_with(heading())) {
        throw Error("these are not programs of this version of stagesim");
    }
    bytes.remove_prefix(heading().size());
    std::vector<Program> programs;
    read(bytes, programs);
    expect_sound(bytes.empty());
    for (const Program& program : programs) {
        verify(program);
    }
    return programs;
}

} // namespace stagesim::isa::serialization
