#include "isa/frontends/ptx/file/import.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <fmt/format.h>

namespace stagesim {

Module import_module(const std::filesystem::path& path, const ImportOptions& options) {
    if (isa::ptx::is_ptx_file(path)) {
        return isa::ptx::import_file(path, options);
    }
    throw Error(
        fmt::format("cannot read {}: this stagesim was built without its importer of OpenCL C and CUDA. "
                    "Configure it with -DSTAGESIM_IMPORTER=ON",
                    path.string()));
}

} // namespace stagesim
