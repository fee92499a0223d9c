#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace stagesim::tools::protocol {

/// A kernel as `stagesim nvcc` embeds it. LoadModule::image is a list of these, as MessagePack.
struct EmbeddedKernel {
    std::string symbol;
    /// From isa::serialization; empty if there is a problem.
    std::string program;
    std::string problem;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EmbeddedKernel, symbol, program, problem)

} // namespace stagesim::tools::protocol
