#pragma once

#include "sim/inputs/recipe.hpp"

// Arguments for the members of a struct, such as "box.size.x" or "filter.taps".
namespace stagesim::sim::inputs {

/// The values that arguments give to some of a struct's scalars.
class GivenFields {
public:
    /// Throws an Error that lists the members, for an argument that names a part which the struct lacks.
    GivenFields(const isa::Parameter& whole, const Arguments& arguments);

    bool is_empty() const;
    /// The members without a value, each as "NAME=<TYPE>". A member that is an array is listed once.
    std::vector<std::string> missing() const;
    /// The recipe with these values on top of its own.
    Recipe over(Recipe base) const;

private:
    void take(const std::string& name, const Argument& argument);

    const isa::Parameter& whole_;
    /// By field.
    std::vector<std::optional<std::uint64_t>> bits_;
};

} // namespace stagesim::sim::inputs
