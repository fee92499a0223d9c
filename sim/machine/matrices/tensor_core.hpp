#pragma once

#include "sim/machine/wavefront.hpp"

namespace stagesim::sim::machine {

class WorkGroup;

/// A or B of a warp's product, gathered from registers or from local memory. A line is a row of A or a column
/// of B.
struct MatrixOperand {
    /// The numbers of one line after another. If the operand is transposed, those of one k after another.
    std::vector<std::byte> bytes;
    bool is_transposed = false;
    /// For each line, the taint of some number in it. Empty if no line has one.
    std::vector<Taint> taints;

    void take_fragment(const Wavefront& wavefront, std::span<const Slot> registers, unsigned lines);
    void taint_line(unsigned line, unsigned lines, const Taint& taint);
};

/// Multiplies the operands that it was given, with the host's vector units. Each product of two numbers is
/// exact. They are summed as floats in the order of k, and that sum is added to the register.
class TensorCore {
public:
    MatrixOperand a;
    MatrixOperand b;

    /// Gives the instruction's results in `lanes`. Those in `adding` include its last operands.
    void multiply(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes,
                  LaneMask adding);

private:
    void multiply_as_floats(const isa::MatrixProduct& product);
    /// The bits of a register of sums in each lane, once the product is added.
    void add_to_register(const isa::MatrixProduct& product, unsigned position,
                         std::span<std::uint64_t, isa::warp_lanes> sums) const;
    std::uint64_t add_doubles(const isa::MatrixProduct& product, unsigned position, unsigned lane,
                              std::uint64_t sum) const;
    Taint taint_of(const isa::MatrixProduct& product, unsigned position, unsigned lane) const;

    /// A is kept column by column, and so is the product, so that the rows are a vector's lanes.
    std::vector<float> left_;
    std::vector<float> right_;
    std::vector<float> product_;
    /// The new sums, register by register.
    std::vector<std::array<std::uint64_t, isa::warp_lanes>> sums_;
};

} // namespace stagesim::sim::machine
