#pragma once

#include "sim/timing/lowering/vocabulary.hpp"

namespace stagesim::sim::lowering {

/// Which values a compiler can tell to be the same in all lanes of a wavefront. It only decides costs, so it
/// does not follow a value out of a loop that the lanes leave at different times.
class Uniformity {
public:
    explicit Uniformity(const Program& program);

    bool is_uniform(const Value& value) const { return !value.is_register() || !varies_[value.id()]; }
    /// Whether the lanes may take different ways at the end of the block.
    bool diverges(const Block& block) const;

private:
    bool result_varies(const Instruction& instruction) const;

    std::vector<bool> varies_;
};

} // namespace stagesim::sim::lowering
