#pragma once

#include "tools/runtime/cuda/core/call.hpp"

// Errors that outlast their call: each thread's last error, and a kernel's fault, which is sticky.
namespace stagesim::tools::cudart {

/// The number is the simulator's, or 0.
void set_last_error(cudaError_t status, std::uint64_t failure_number);

/// As on a card, the program learns of the fault only when it next waits.
void note_fault(protocol::KernelFault fault);
/// Whether a kernel has faulted, so that the device runs nothing more.
bool has_faulted();
/// Makes a noted fault the status of this call and of all later ones.
void reveal_fault();
void forget_fault();

} // namespace stagesim::tools::cudart
