#pragma once

#include "isa/program/program.hpp"

#include <iosfwd>
#include <span>

namespace stagesim::sim::inputs {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// What a NumPy file says about its array.
struct NpyHeader {
    /// One item of the array: a scalar, or a structured array's record.
    isa::ElementType item;
    /// For each of the item's fields.
    std::vector<bool> is_big_endian;
    bool is_structured = false;
    bool is_fortran_order = false;
    std::vector<std::uint64_t> shape;
    std::uint64_t items = 0;
};

/// Leaves the stream at the data. Throws an Error unless the header is sound and exactly its data follows.
NpyHeader read_npy_header(std::istream& stream);

/// Throws an Error if the file ends first.
void read_exactly(std::istream& stream, std::span<std::byte> bytes);

/// The field's type as NumPy calls it: "uint8", "float32".
std::string numpy_name(const isa::Field& field);

} // namespace stagesim::sim::inputs
