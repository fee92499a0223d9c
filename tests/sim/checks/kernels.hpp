#pragma once

#include <stagesim/import.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

namespace stagesim::checks_test {

inline Kernel compiled(const std::string& source) {
    const bool is_cuda = source.find("__global__") != std::string::npos;
    return import_kernel(is_cuda ? "kernel.cu" : "kernel.cl", {.text = source});
}

/// Two work-groups of 64, unless the options say otherwise.
inline Report checked(const std::string& source, const Arguments& arguments = {}, Options options = {}) {
    options.launch = options.launch.value_or(Launch{{128}, {64}});
    return check(compiled(source), arguments, options);
}

inline std::vector<std::string> kinds_in(const Report& report) {
    std::vector<std::string> kinds(report.findings.size());
    std::ranges::transform(report.findings, kinds.begin(), &Finding::kind);
    return kinds;
}

} // namespace stagesim::checks_test
