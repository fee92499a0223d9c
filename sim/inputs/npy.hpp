#pragma once

#include "sim/inputs/recipe.hpp"

#include <filesystem>
#include <iosfwd>
#include <memory>

// NumPy's array format. Vectors, and structs of one type, are a last axis; other structs are structured
// arrays.
namespace stagesim::sim::inputs {

/// Reads the header now, and the data when the recipe is filled. Numbers of another type are
/// converted. If one would change, that is an Error that says how to save the array.
Recipe read_npy(const std::shared_ptr<std::istream>& stream, const isa::ElementType& element,
                const std::string& array_name = "the array");
Recipe read_npy(const std::filesystem::path& path, const isa::ElementType& element);

/// The type of the array's own items.
isa::ElementType element_of_npy(const std::filesystem::path& path);

void write_npy(std::ostream& stream, std::span<const std::byte> memory, const isa::ElementType& element);

} // namespace stagesim::sim::inputs
