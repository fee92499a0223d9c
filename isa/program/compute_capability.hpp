#pragma once

// NVIDIA's versions of its chips, times ten.
namespace stagesim::isa::capability {

/// The oldest that stagesim's CUDA headers describe. An older device runs a stand-in for what came later.
inline constexpr unsigned volta = 70;
inline constexpr unsigned turing = 75;
inline constexpr unsigned ampere = 80;
inline constexpr unsigned ada = 89;
/// The newest, which stands for `sm_90a`.
inline constexpr unsigned hopper = 90;

} // namespace stagesim::isa::capability
