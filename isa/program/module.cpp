#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>
#include <stagesim/module.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace stagesim {
namespace {

class RecordedKernels final : public detail::KernelSource {
public:
    RecordedKernels(std::vector<Kernel> kernels, std::string file)
        : kernels_(std::move(kernels)), file_(std::move(file)) {}

    std::vector<std::string> kernel_names() override {
        std::vector<std::string> names(kernels_.size());
        std::ranges::transform(kernels_, names.begin(), &Kernel::name);
        return names;
    }

    Kernel kernel(const std::string& name) override {
        if (const auto found = std::ranges::find(kernels_, name, &Kernel::name); found != kernels_.end()) {
            return *found;
        }
        const std::string names = fmt::format("{}", fmt::join(kernel_names(), ", "));
        if (!name.empty()) {
            throw Error(fmt::format("{} has no kernel named '{}': choose one of {}", file_, name, names));
        }
        if (kernels_.size() != 1) {
            throw Error(fmt::format("{} has several kernels: choose one of {} with {}", file_, names,
                                    name_of(isa::Setting::kernel)));
        }
        return kernels_.front();
    }

private:
    std::vector<Kernel> kernels_;
    std::string file_;
};

} // namespace

Module::Module(std::vector<Kernel> kernels, std::string file)
    : source_(std::make_shared<RecordedKernels>(std::move(kernels), std::move(file))) {}

std::vector<Kernel> Module::kernels() const {
    std::vector<Kernel> all;
    for (const std::string& name : kernel_names()) {
        all.push_back(kernel(name));
    }
    return all;
}

} // namespace stagesim
