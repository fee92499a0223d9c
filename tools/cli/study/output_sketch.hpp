#pragma once

#include "isa/program/program.hpp"

#include <span>

namespace stagesim::tools::study {

/// A few numbers from which one can tell whether two large outputs differ by more than rounding, as floats
/// that are added in another order do.
struct OutputSketch {
    /// The floats of one field type in one buffer.
    struct Floats {
        /// Sums of the floats, each with its own fixed random weights. Those of two outputs differ by about
        /// the distance between the outputs.
        std::vector<double> sums;
        /// The difference that rounding may cause.
        double tolerance = 0;
    };

    /// A digest of all that must be equal: integers, sizes, and floats that are huge or no numbers.
    std::string exact;
    std::vector<Floats> floats;

    void add_buffer(std::span<const std::byte> bytes, const isa::ElementType& element);
};

bool agree(const OutputSketch& a, const OutputSketch& b);

} // namespace stagesim::tools::study
