#pragma once

#include <stagesim/import.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

namespace stagesim::checks_test {

inline bool is_ptx(const std::string& source) {
    return source.starts_with(".version");
}

inline Kernel compiled(const std::string& source) {
    if (is_ptx(source)) {
        return import_kernel("kernel.ptx", {.text = source});
    }
    const bool is_cuda = source.find("__global__") != std::string::npos;
    return import_kernel(is_cuda ? "kernel.cu" : "kernel.cl", {.text = source});
}

/// Two work-groups of 64, or for PTX one warpgroup, unless the options say otherwise.
inline Report checked(const std::string& source, const Arguments& arguments = {}, Options options = {}) {
    options.launch = options.launch.value_or(Launch{{128}, {is_ptx(source) ? 128U : 64U}});
    return check(compiled(source), arguments, options);
}

inline std::vector<std::string> kinds_in(const Report& report) {
    std::vector<std::string> kinds(report.findings.size());
    std::ranges::transform(report.findings, kinds.begin(), &Finding::kind);
    return kinds;
}

} // namespace stagesim::checks_test
