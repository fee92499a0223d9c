#pragma once

#include <stagesim/arguments.hpp>
#include <stagesim/kernel.hpp>
#include <stagesim/options.hpp>
#include <stagesim/report.hpp>

namespace stagesim {

/// What the flags of `stagesim verify` set, beyond those of `check`.
struct VerifyOptions {
    /// Each size may be a range such as "32..128", or a formula such as "round_up(n,64)". Those left out come
    /// from Options::launch, or else from the kernel.
    LaunchSizes sizes{};
    /// A plain kernel whose outputs must be the same in each launch.
    std::optional<Kernel> reference{};
    /// Its sizes, where they are not the kernel's.
    LaunchSizes reference_sizes{};
    /// How far floats may differ from its, as a share of their size.
    double tolerance = 1e-4;
    /// The most work for the search. The default takes some seconds.
    std::uint64_t work_limit = std::uint64_t{1} << 30;
    Shard shard{};
};

/// Checks a range of launches and contents. An argument may be a range such as "1..300", a buffer
/// "any:N[:LO..HI]", and any count a formula over the numbers. The outcome is in Report::verification. Throws
/// an Error that names the values of a launch that cannot run.
Report verify(const Kernel& kernel, const Arguments& arguments, const VerifyOptions& range = {},
              const Options& options = {});

} // namespace stagesim
