#pragma once

#include "sim/timing/devices/device.hpp"

#include <filesystem>

namespace stagesim::tools::nvcc {

/// What a compiler made of a kernel.
struct CodeSize {
    std::uint64_t instructions = 0;
    unsigned registers = 0;
    /// A work-item's arrays and spills in memory.
    std::uint64_t private_bytes = 0;

    bool operator==(const CodeSize&) const = default;
};

/// Reads what `cuobjdump -sass -res-usage` prints for a file with one kernel. Padding and the functions that
/// the kernel calls for rare operands are not counted.
CodeSize parse_listing(const std::string& listing);

/// Runs nvcc, unless `work` holds a cubin that is newer than the source, and then cuobjdump.
CodeSize size_by_nvcc(const std::filesystem::path& source, const sim::devices::Device& device,
                      const std::filesystem::path& work);

CodeSize size_by_stagesim(const std::filesystem::path& source, const sim::devices::Device& device);

} // namespace stagesim::tools::nvcc
