#pragma once

#include <cstdint>

// What a process gives up, for itself and its children, before it touches a submission. Time is capped in
// processor seconds, so that a busy machine changes no mark.
namespace stagesim::tools::sandbox {

struct Caps {
    unsigned processor_seconds = 0;
    std::uint64_t memory_bytes = 0;
};

inline constexpr std::uint64_t megabyte = 1 << 20;
/// The importer reserves this much for Clang's stack, and uses little of it.
inline constexpr std::uint64_t importer_stack_bytes = 1024 * megabyte;

inline constexpr Caps compiler_caps{20, 512 * megabyte};
inline constexpr Caps importer_caps{20, 512 * megabyte + importer_stack_bytes};
inline constexpr Caps recording_caps{2, 256 * megabyte};
inline constexpr Caps marking_caps{60, 512 * megabyte + importer_stack_bytes};
/// Clang compiles the host's and the device's side of a whole program at the same time.
inline constexpr Caps program_marking_caps{60, 1024 * megabyte + 2 * importer_stack_bytes};
/// For the host's code of a whole program. Its kernels run in the marking process.
inline constexpr Caps program_caps{10, 512 * megabyte};
/// Ends a recording that waits, and so uses no processor.
inline constexpr unsigned recording_wall_seconds = 20;
inline constexpr unsigned program_wall_seconds = 120;

void impose(const Caps& caps);

/// For the submission's own machine code. Beyond `recording_caps`, it can start no process or thread, open no
/// socket and touch no other process, so that the caps are the whole of what it can take.
void confine_recording();
/// The same for a whole program, under `program_caps`. It can also use the sockets that it already has.
void confine_program();

} // namespace stagesim::tools::sandbox
