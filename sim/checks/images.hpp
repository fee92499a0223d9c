#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports the uses of an image that OpenCL leaves undefined. Its texels are checked like any other memory.
class ImageChecker : public Checker {
public:
    using Checker::Checker;

    void on(const ImageFault& event);

private:
    void report_outside(const ImageFault& event, const Site& site);
    void report_format(const ImageFault& event, const Site& site);
    void report_sampler(const ImageFault& event, const Site& site);
};

} // namespace stagesim::sim::checks
